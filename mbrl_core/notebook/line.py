"""The line between one view of a widget and its session. Answers come from a thread, so a slow run holds up no cell."""

import threading
import time
from collections.abc import Callable, Collection
from typing import Any

from mbrl_core.player.bundle import ASSETS, bundle
from mbrl_core.player.packet import pack_answer
from mbrl_core.player.session import Session
from mbrl_core.player.topic import Topic, is_chart
from mbrl_core.player.visit import Visit
from mbrl_core.settings import Refusal

_QUIET_SECONDS = 0.15  # word of work that ends sooner would only flicker


class Line:
    """`held` names the assets that the browser already has."""

    def __init__(
        self, topic: Topic[Any], visit: Visit[Any], send: Callable[[bytes], None], held: Collection[str]
    ) -> None:
        self.session, self._send, self._held = Session(topic, visit, self._notify), send, set(held)
        self._scene, self._player, self._is_open = "", 0, True
        self._told: dict[str, Any] = {"status": None, "problem": ""}
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._has_news, self._reporting = threading.Event(), threading.Lock()
        self._has_news.set()
        threading.Thread(target=self._serve, name="player", daemon=True).start()

    def hear(self, request: Any) -> None:
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self.session.hear(request)
        self._has_news.set()

    def close(self) -> None:
        self._is_open = False
        self.session.disconnect()
        self._has_news.set()

    def _notify(self) -> None:
        self._has_news.set()
        self._report()

    def _serve(self) -> None:
        while self._has_news.wait() and self._is_open:
            self._has_news.clear()
            self._send_scene()
            if packet := self._is_open and self.session.answer(self._player):
                self._send(packet)
            elif self._wanted_scene != self._scene:  # the run has failed, or no longer does
                self._has_news.set()
            self._report()
        self.session.release()

    @property
    def _wanted_scene(self) -> str:
        return self.session.scene_of(self.session.visit.settings).name

    def _send_scene(self) -> None:
        if (scene := self._wanted_scene) == self._scene:
            return
        for name, path in ASSETS.items():
            if name not in self._held and (name != "plotly.bin" or is_chart(scene)):
                self._held.add(name)
                self._send(pack_answer({"asset": name}, path.read_bytes()))
        self._send(pack_answer({"scene": scene}, bundle(scene).encode()))
        self._scene, self._player = scene, self.session.connect(scene)

    def _report(self) -> None:
        """Progress, and what has gone wrong. The viewer is the kernel's own user, so no error is kept from them."""
        session = self.session
        with self._reporting:
            is_quiet = not self._told["status"] and time.monotonic() < self._quiet_until
            status = None if is_quiet else session.runs.status()
            problems = [f"{each.summary}: {each.detail}" for each in session.visit.problems]
            if error := session.failure or session.runs.error():
                problems.append(str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}")
            news = {"status": status and status._asdict(), "problem": "\n".join(problems)}
            if news != self._told:
                self._told = news
                self._send(pack_answer(news, b""))
