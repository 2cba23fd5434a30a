// Where a chart scene draws. The page has its own rows between the sliders and the chart, so it puts this in place.
export const chartHolder = (globalThis.mbrlChartHolder ??= document.createElement("div"));
