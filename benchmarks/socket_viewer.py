"""A viewer without a browser. It speaks Streamlit's websocket protocol as the page and its player do."""

import asyncio
import contextlib
import itertools
import json
import struct
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_PATIENCE_SECONDS = 120
_REST_SECONDS = 0.3  # as in the player's channel.js


class SocketViewer:
    def __init__(self, socket: Any, url: str) -> None:
        self.address, _, self.query = url.partition("?")
        self.answer: dict[str, Any] = {}  # the player's last
        self.errors: list[str] = []
        self.words: list[str] = []  # of the last run: its prose, notices and progress bars
        self.is_idle = False  # the last run has ended, and nothing is being polled
        self._socket, self._page, self._player, self._request = socket, "", "", dict[str, Any]()
        self._cached: dict[str, ForwardMsg] = {}
        self._polls: dict[str, asyncio.Task[None]] = {}
        self._numbers, self._news = itertools.count(), asyncio.Event()

    async def rerun(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self.address.rpartition("/")[2], self.query
        state.fragment_id, state.is_auto_rerun, state.context_info.url = fragment, bool(fragment), self.address
        state.page_script_hash = self._page
        state.cached_message_hashes.extend(list(self._cached)[-8:])
        if self._request:
            state.widget_states.widgets.add(id=self._player, json_value=json.dumps({"request": self._request}))
        await self._socket.send(message.SerializeToString())

    async def until(self, condition: Callable[[], Any]) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def ask(self, changes: dict[str, Any], resting: bool) -> None:
        self._request = {"id": str(next(self._numbers)), "visit": self.answer["visit"], "actions": []}
        self._request |= {"changes": changes, "resting": resting, "charts": True}
        if seek := self.answer.get("seek"):
            self._request |= {"seek": seek["id"], "step": seek["step"], "part": seek["part"], "wanted": seek["step"]}
            self._request |= {"plays": False, "holds": "" if changes else self.answer["run"]}
        await self.rerun()
        await self.until(lambda: self.answer["answered"] == self._request["id"])

    async def change(self, **changes: Any) -> float:
        """The seconds until the new picture has arrived: the player's window, or a chart of the new settings."""
        began = time.perf_counter()
        await self.ask(changes, resting=False)
        if "run" not in self.answer:
            await self.until(lambda: any("confidence" in each and "Before" not in each for each in self.words))
        taken = time.perf_counter() - began
        await asyncio.sleep(_REST_SECONDS - taken)
        await self.ask({}, resting=True)
        return taken

    async def listen(self) -> None:
        async for data in self._socket:
            message = ForwardMsg.FromString(data)
            message = self._cached[message.ref_hash] if message.ref_hash else message
            if message.metadata.cacheable:
                self._cached[message.hash] = self._cached.pop(message.hash, message)
                self._cached = dict(list(self._cached.items())[-16:])
            self._read(message)
            self._news.set()

    def stop_polling(self) -> None:
        while self._polls:
            self._polls.popitem()[1].cancel()

    def _read(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.words, self.is_idle = [], False
                self.stop_polling()
            case "navigation":
                self._page = message.navigation.page_script_hash
            case "script_finished" if not message.metadata.run.fragment_ids:
                self.is_idle = message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY and not self._polls
            case "auto_rerun" if message.auto_rerun.fragment_id not in self._polls:
                self._polls[message.auto_rerun.fragment_id] = asyncio.create_task(self._poll(message.auto_rerun))
            case "delta":
                self._read_element(message.delta.new_element)

    def _read_element(self, element: Any) -> None:
        self.words += filter(None, [element.markdown.body, element.alert.body, element.progress.text])
        if element.HasField("exception") or element.HasField("alert"):
            self.errors.append(element.exception.message or element.alert.body)
        if (packet := element.bidi_component.bytes) and not element.bidi_component.component_name.endswith("_code"):
            self._player = element.bidi_component.id
            self.answer = json.loads(packet[4 : 4 + struct.unpack_from("<I", packet)[0]])

    async def _poll(self, asked: Any) -> None:
        while True:
            await asyncio.sleep(asked.interval)
            await self.rerun(asked.fragment_id)


@contextlib.asynccontextmanager
async def viewing(origin: str, path: str) -> AsyncIterator[SocketViewer]:
    stream = f"{origin.replace('http', 'ws')}/_stcore/stream"
    connection = websockets.connect(stream, max_size=None, proxy=None, open_timeout=_PATIENCE_SECONDS)
    async with connection as socket, asyncio.TaskGroup() as tasks:
        viewer = SocketViewer(socket, f"{origin}/{path}")
        listening = tasks.create_task(viewer.listen())
        try:
            await viewer.rerun()
            yield viewer
        finally:
            listening.cancel()
            viewer.stop_polling()
