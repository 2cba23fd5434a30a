// A search by rollouts.
import { Player } from "../../../player/js/player.js";
import { SELECTION, SearchMoment } from "../../shared/search/scenes/moment.js";
import { SearchScene } from "../../shared/search/scenes/scene.js";
import { choiceQuestion } from "../../shared/search/scenes/words.js";

class UctScene extends SearchScene {
  /** Only once every move has been tried is the choice at the root more than luck. */
  question(tape, head) {
    if (head.part !== SELECTION) return null;
    const moment = new SearchMoment(tape, this.moments.indexOf(this.moment), head);
    const candidates = moment.choices[0] ?? [];
    return candidates.length > 1 && candidates.every(({ visits }) => visits) ? choiceQuestion(moment) : null;
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, UctScene);
