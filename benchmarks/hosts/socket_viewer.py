"""A viewer without a browser. It speaks to Streamlit as the page does, and to its session as the player does."""

import asyncio
import contextlib
import itertools
import json
import struct
import time
from collections.abc import AsyncIterator, Callable
from typing import Any
from urllib.parse import urlencode

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_PATIENCE_SECONDS = 300
_REST_SECONDS = 0.3  # as in the player's channel.js


def _header(packet: bytes) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(packet[4 : 4 + struct.unpack_from("<I", packet)[0]])
    return header


def _connect(url: str) -> Any:
    return websockets.connect(url.replace("http", "ws", 1), max_size=None, proxy=None, open_timeout=_PATIENCE_SECONDS)


class SocketViewer:
    def __init__(self, stream: Any, tasks: asyncio.TaskGroup, origin: str, path: str) -> None:
        self._stream, self._tasks, self._origin = stream, tasks, origin
        self._path, _, self._query = path.partition("?")
        self.answer: dict[str, Any] = {}  # the player's last
        self.errors: list[str] = []
        self.files: list[str] = []  # that have arrived
        self._is_laid_out, self._status = False, None
        self._line: Any = None
        self._page = self._player = self._share = self._save = self._chart = ""
        self._is_sharing = False
        self.lags: list[float] = []  # from letting go of a slider until the page below has been drawn again
        self._let_go: float | None = None
        self._numbers, self._news = itertools.count(), asyncio.Event()
        self._listeners = [tasks.create_task(self._hear_streamlit())]

    @property
    def is_idle(self) -> bool:
        return self._is_laid_out and bool(self.answer) and not self._status

    async def rerun(self, outdated: str = "", button: str = "") -> None:
        message, self._is_laid_out = BackMsg(), False
        state = message.rerun_script
        state.page_name, state.query_string, state.page_script_hash = self._path, self._query, self._page
        state.context_info.url = f"{self._origin}/{self._path}"
        if self._share:
            state.widget_states.widgets.add(id=self._share, bool_value=self._is_sharing)
        if button:
            state.widget_states.widgets.add(id=button, trigger_value=True)
        if outdated == "chart":
            state.fragment_id = self._chart
        await self._stream.send(message.SerializeToString())

    async def until(self, condition: Callable[[], Any], seconds: float = _PATIENCE_SECONDS) -> None:
        async with asyncio.timeout(seconds):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def ask(self, changes: dict[str, Any], resting: bool, *actions: list[str]) -> None:
        request = {"id": str(next(self._numbers)), "visit": self.answer["visit"], "actions": actions}
        request |= {"changes": changes, "resting": resting, "charts": True}
        if seek := self.answer.get("seek"):
            request |= {"seek": seek["id"], "step": seek["step"], "part": seek["part"], "wanted": seek["step"]}
            request |= {"plays": False, "holds": "" if changes else self.answer["run"]}
        await self._line.send(json.dumps(request))
        await self.until(lambda: self.answer["answered"] == request["id"])

    async def change(self, **changes: Any) -> float:
        """The seconds until the new picture has arrived: the player's window, or a chart of the new settings."""
        began, link = time.perf_counter(), self.answer["link"]
        await self.ask(changes, resting=False)
        await self.until(lambda: "run" in self.answer or self.answer["hasChart"])
        taken = time.perf_counter() - began
        await asyncio.sleep(_REST_SECONDS - taken)
        if "run" in self.answer and self.answer["link"] != link:
            self._let_go = self._let_go or time.perf_counter()
        await self.ask({}, resting=True)
        return taken

    async def save(self) -> None:
        """Opens Share, saves the experiment as JSON, and waits for the file."""
        count, self._is_sharing, self._save = len(self.files), True, ""
        await self.ask({}, resting=True)
        await self.rerun()
        await self.until(lambda: self._save)
        await self.rerun(button=self._save)
        await self.ask({}, True, ["download", f"{self._path}.json"])
        await self.until(lambda: len(self.files) > count)
        self._is_sharing = False
        await self.rerun()

    def close(self) -> None:
        for listener in self._listeners:
            listener.cancel()

    async def _hear_streamlit(self) -> None:
        async for data in self._stream:
            message = ForwardMsg.FromString(data)
            match message.WhichOneof("type"):
                case "navigation":
                    self._page = message.navigation.page_script_hash
                case "script_finished":
                    self._is_laid_out = message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                    if self._is_laid_out and self._let_go:
                        self.lags.append(time.perf_counter() - self._let_go)
                        self._let_go = None
                case "delta" if message.delta.add_block.popover.label == "Share":
                    self._share = message.delta.add_block.popover.id
                case "delta":
                    self._chart = message.delta.fragment_id or self._chart
                    self._read_element(message.delta.new_element)
            self._news.set()

    def _read_element(self, element: Any) -> None:
        if element.HasField("exception") or element.alert.format in (element.alert.ERROR, element.alert.WARNING):
            self.errors.append(element.exception.message or element.alert.body)
        self._save = element.button.id if element.button.label == "Save as JSON" else self._save
        component = element.bidi_component
        facts = _header(component.bytes) if component.component_name == "mbrl_loader" else {}
        if "token" in facts and not self._player:
            self._player = component.id
            self._listeners.append(self._tasks.create_task(self._hear_session(facts)))

    async def _hear_session(self, facts: dict[str, Any]) -> None:
        query = urlencode({key: facts[key] for key in ("token", "scene")})
        async with _connect(f"{self._origin}/player/line?{query}") as self._line:
            async for packet in self._line:
                match _header(packet):
                    case {"link": _} as answer:
                        self.answer = answer
                    case {"outdated": part}:
                        await self.rerun(part)
                    case {"file": name}:
                        self.files.append(name)
                    case {"problem": words}:
                        self.errors.append(words)
                    case {"status": status}:
                        self._status = status
                self._news.set()


@contextlib.asynccontextmanager
async def viewing(origin: str, path: str) -> AsyncIterator[SocketViewer]:
    async with _connect(f"{origin}/_stcore/stream") as stream, asyncio.TaskGroup() as tasks:
        viewer = SocketViewer(stream, tasks, origin, path)
        try:
            await viewer.rerun()
            yield viewer
        finally:
            viewer.close()
