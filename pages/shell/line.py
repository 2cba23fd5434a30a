"""The player's direct line to its session, which is a websocket, and the route that serves its scripts."""

import asyncio
import collections
import contextlib
import functools
import gzip
import json
import logging
import math
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from mbrl_core.experiments.warm_up import is_compiling
from mbrl_core.player.packet import pack_answer
from mbrl_core.player.runs import Runs, Status
from mbrl_core.runtime.user_code import for_visitors
from mbrl_core.settings import Refusal
from pages.shell.component import SERVED, script_of
from pages.shell.host import HOSTS, FileMaker, Host
from pages.shell.turns import TURNS

_LONGEST_REQUEST = 500_000  # characters; a stroke over the whole of the largest maze takes 20,000
_MOST_WAITING = 16  # requests or files; a player sends its next request only when the last has been answered
_REFUSED, _TOO_MUCH = 1008, 1009  # the websocket protocol's codes
_QUIET_SECONDS = 0.15  # word of work that ends sooner would only flicker
_LAGGING = Status("Updating the rest of the page", 0.0)
_THREADS = anyio.CapacityLimiter(math.inf)  # they only wait, while the job pool bounds the work

_KEPT = {"Cache-Control": "max-age=31536000, immutable"}  # a file's address holds its checksum


class _Ended(Exception):
    """The player has gone, broken a limit, or been replaced by another."""


class Line:
    def __init__(self, socket: WebSocket, host: Host[Any]) -> None:
        self._socket, self._host, self._loop = socket, host, asyncio.get_running_loop()
        self._requests = collections.deque[Any]()
        self._downloads = asyncio.Queue[str](_MOST_WAITING)
        self._may_answer, self._may_report = asyncio.Event(), asyncio.Event()
        self._has_turn = False
        self._file_runs = Runs(self.wake, self._check, host.session.topic.stored, wants_last=True)

    def wake(self) -> None:
        """From any thread."""
        with contextlib.suppress(RuntimeError):  # the server is shutting down
            self._loop.call_soon_threadsafe(self._stir)

    def _stir(self) -> None:
        self._may_answer.set()
        self._may_report.set()

    def _give_turn(self) -> None:
        self._has_turn = True
        self._may_report.set()

    async def serve(self, scene: str) -> None:
        host = self._host
        replaced, host.line = host.line, self
        if replaced:
            replaced.wake()  # or its socket would stay open, and its player would wait for answers that never come
        self._player = host.session.connect(scene)
        host.runs.connect(True)
        host.ask_again()
        self.wake()
        try:
            async with asyncio.TaskGroup() as tasks:
                for work in (self._listen, self._answer, self._report, self._send_files):
                    tasks.create_task(work())
        except* _Ended, WebSocketDisconnect:
            pass
        finally:
            if host.line is self:
                host.line = None
                host.session.disconnect()
                host.runs.connect(False)

    def _check(self) -> None:
        if self._host.line is not self:
            raise _Ended

    async def _send(self, packet: bytes) -> None:
        try:
            await self._socket.send_bytes(packet)
        except RuntimeError:  # it has closed meanwhile
            raise _Ended from None

    async def _listen(self) -> None:
        while (text := (await self._socket.receive()).get("text")) is not None:
            if len(text) > _LONGEST_REQUEST or len(self._requests) >= _MOST_WAITING or self._downloads.full():
                await self._socket.close(_TOO_MUCH)
                break
            with contextlib.suppress(ValueError, RecursionError):
                self._requests.append(json.loads(text))
                self._may_answer.set()
        raise _Ended

    async def _answer(self) -> None:
        session = self._host.session

        def respond() -> bytes | None:
            self._check()
            while self._requests:
                session.hear(self._requests.popleft())
            self._loop.call_soon_threadsafe(self._may_report.set)  # the page need not wait for the picture
            return session.answer(self._player)

        while await self._may_answer.wait():
            self._may_answer.clear()
            if packet := await anyio.to_thread.run_sync(respond, abandon_on_cancel=True, limiter=_THREADS):
                await self._send(packet)
            self._host.has_answered.set()
            while session.visit.downloads and not self._downloads.full():
                self._downloads.put_nowait(session.visit.downloads.popleft())
            self._may_report.set()

    async def _report(self) -> None:
        """Progress, and word that the page is out of date."""
        host, told, quiet_until = self._host, None, None
        while True:
            next_look = self._loop.time() + 1 if is_compiling() else None  # the compiler gives no word of its end
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(quiet_until or next_look):
                    await self._may_report.wait()
            self._may_report.clear()
            self._check()
            has_turn, self._has_turn = self._has_turn, False
            lag = None
            if part := host.outdated():
                if has_turn or not host.can_wait() or TURNS.is_free():
                    host.note_asked()
                    await self._send(pack_answer({"outdated": part}, b""))
                else:
                    TURNS.ask(self._give_turn)
                    lag = _LAGGING
            status, now = self._file_runs.status() or host.status() or lag, self._loop.time()
            quiet_until = (quiet_until or now + _QUIET_SECONDS) if status and not told else None
            if status != told and now >= (quiet_until or now):
                told, quiet_until = status, None
                await self._send(pack_answer({"status": status and status._asdict()}, b""))

    async def _send_files(self) -> None:
        """Each is made after the changes that came before it, and only for as long as its tab is open."""
        while True:
            if make := self._host.files.get(name := await self._downloads.get()):
                made = anyio.to_thread.run_sync(self._file, name, make, abandon_on_cancel=True, limiter=_THREADS)
                await self._send(await made)
                self._may_report.set()

    def _file(self, name: str, make: FileMaker) -> bytes:
        try:
            self._host.wait_for_press()
            with self._file_runs.asking():
                content = make(self._file_runs)
            return pack_answer({"file": name}, content.encode() if isinstance(content, str) else content)
        except Refusal as refusal:
            return pack_answer({"problem": f"{name} was not made. {for_visitors(refusal)}"}, b"")
        except _Ended:
            raise
        except Exception:
            logging.exception("%s could not be made", name)
            return pack_answer({"problem": f"{name} was not made, because of an error on the server."}, b"")
        finally:
            self._file_runs.close()


async def _connect(socket: WebSocket) -> None:
    if not _is_origin_allowed(socket.headers.get("origin"), socket.headers.get("host")):
        return await socket.close(_REFUSED)
    if not (host := HOSTS.get(socket.query_params.get("token", ""))):
        return await socket.send_denial_response(Response(status_code=404))  # so that nginx tries the next replica
    await socket.accept()
    await Line(socket, host).serve(socket.query_params.get("scene", ""))


@functools.cache
def _zipped(name: str) -> bytes:
    """Once, as a class asks for it all at once."""
    return gzip.compress(script_of(name).encode(), 6)


def _script(request: Request) -> Response:
    name, headers = request.path_params["name"], _KEPT
    try:
        source: str | bytes = script_of(name)
    except ValueError:
        return Response(status_code=404)
    if "gzip" in request.headers.get("accept-encoding", ""):
        source, headers = _zipped(name), headers | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(source, media_type="text/javascript", headers=headers)


def _asset(request: Request) -> Response:
    path = SERVED.get(request.path_params["name"])
    return FileResponse(path, headers=_KEPT) if path else Response(status_code=404)


# Under any prefix, since the app's base path is not yet known when this is read.
ROUTES = [
    route
    for prefix in ("", "/{prefix:path}")
    for route in (
        WebSocketRoute(f"{prefix}/player/line", _connect),
        Route(f"{prefix}/player/{{name}}.js", _script),
        Route(f"{prefix}/player/assets/{{name}}", _asset),
    )
]
