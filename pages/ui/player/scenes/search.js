// A search by rollouts.
import { Player } from "../player.js";
import { SearchScene } from "../search/scene.js";

export const mount = (root, channel, moved) => new Player(root, channel, moved, SearchScene);
