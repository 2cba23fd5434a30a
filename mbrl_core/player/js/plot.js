// The scene of a picture that is a chart and nothing more.
import { mountChart } from "./chart_scene.js";

export const mount = mountChart;
