"""What the player is told: the settings, its controls, and which run it is playing."""

from typing import Any, NamedTuple

from mbrl_core.formats.link import Staging, write_link
from mbrl_core.player.guide.steps import WHOLE, Step
from mbrl_core.player.packet import pack_window
from mbrl_core.player.topic import Playback, Scene
from mbrl_core.runtime.chunks import Chunks, Progress
from mbrl_core.settings import Choice, Flag, Integer, Number, Settings
from mbrl_core.tape import Playhead, Recording

_HAVE_OWN_PLACE = ("by", "speed", "tab", "pair", "state", "whatif", "edit", "opener")


class Showing(NamedTuple):
    path: str
    settings: Settings
    scene: Scene
    playback: Playback
    step: Step | None = None  # of the guide

    def controls(self) -> dict[str, Any]:
        """What the player needs to build a slider or a menu for a setting, by its key."""
        return {
            kind.key: vars(kind)
            | {"options": list(getattr(kind, "options", {}).items()), "isFlag": isinstance(kind, Flag)}
            | ({"stops": self.playback.stops[name]} if name in self.playback.stops else {})
            for name, kind in self.settings.kinds().items()
            if isinstance(kind, Integer | Number | Choice | Flag)
        }

    def answer(self, staging: Staging, playhead: Playhead | None, seek: int, plays: bool) -> dict[str, Any]:
        controls, sliders = self.controls(), slider_keys(self.settings, self.scene)
        chosen = staging.controls_or(sliders) if staging.is_presented else sliders
        chosen = self.step.controls if self.step and self.step.controls is not None else chosen
        is_guided = self.step and WHOLE not in self.step.panels
        look = "guided" if is_guided else "presented" if staging.is_presented else "" if self.path else "plain"
        answer: dict[str, Any] = {
            "link": write_link(self.settings, staging),
            "controls": controls,
            "sliders": [key for key in dict.fromkeys(chosen) if key in controls],
            "look": look,
            "isLarge": staging.is_presented,
            "panels": list(self.step.panels) if self.step else None,
            "hasChart": bool(self.playback.chart),
        }
        if (recording := self.playback.recording) and playhead:
            answer |= {"run": self.settings.digest(self.playback.variant), "length": recording.length}
            answer |= {"isGrowing": recording.is_growing, "seek": {"id": seek, "plays": plays, **playhead._asdict()}}
        return answer


def slider_keys(settings: Settings, scene: Scene) -> list[str]:
    return [settings.kinds()[name].key for name in scene.sliders]


def offered_controls(settings: Settings, scene: Scene) -> dict[str, str]:
    """What a lecturer can keep in presenter mode, with the main sliders first."""
    labels = {
        kind.key: f"{kind.label} {kind.symbol}".strip()
        for kind in settings.kinds().values()
        if isinstance(kind, Integer | Number | Choice | Flag) and kind.key not in _HAVE_OWN_PLACE
    }
    return {key: labels[key] for key in slider_keys(settings, scene)} | labels


def packed_window(place: tuple[Recording, int, int]) -> Chunks[bytes]:
    recording, first, last = place
    yield from recording.approach(first)
    yield Progress(1.0, pack_window(recording.window(first, last)))
