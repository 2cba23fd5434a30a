"""What the server does before, and apart from, any page."""

import contextlib
import ctypes
import os
import platform
import re
import threading
import time
from collections.abc import AsyncIterator
from typing import Any

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util, runtime
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from mbrl_core.experiments.warm_up import compile_kernels

# Streamlit asks an outside service for this machine's address, to print it and whenever a websocket arrives
# from a foreign Origin. It has no option to stop that.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


# Networks this small gain nothing from more threads, and viewers share the cores. torch reads this on import.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def _only_allowed_hosts(app: ASGIApp) -> ASGIApp:
    """Streamlit holds only websockets to `server.allowedHosts`. This holds plain requests to it too."""
    refusal = PlainTextResponse("This host name is not in server.allowedHosts.", status_code=403)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = scope["type"] == "http" and not is_host_allowed(Headers(scope=scope).get("host"))
        await (refusal if is_refused else app)(scope, receive, send)

    return guarded


def _one_upload_each(app: ASGIApp) -> ASGIApp:
    """A page reads a file as soon as it comes, but Streamlit would keep any number until the session ends."""

    async def forgetful(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "PUT" and (found := re.search(r"/_stcore/upload_file/([^/]+)/", scope["path"])):
            runtime.get_instance().uploaded_file_mgr.remove_session_files(found[1])
        await app(scope, receive, send)

    return forgetful


MIDDLEWARE = [Middleware(_only_allowed_hosts), Middleware(_one_upload_each)]


def _give_back_memory() -> None:
    """glibc keeps the gaps that torch's small tensors leave, which come to 100 MB in one control run."""
    if platform.libc_ver()[0] != "glibc":
        return
    glibc = ctypes.CDLL(None)
    while True:
        time.sleep(2)
        glibc.malloc_trim(0)


@contextlib.asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    for chore in (compile_kernels, _give_back_memory):
        threading.Thread(target=chore, daemon=True).start()
    yield
