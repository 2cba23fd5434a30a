"""What the server does before, and apart from, any page."""

import contextlib
import os
import threading
from collections.abc import AsyncIterator
from typing import Any

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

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


MIDDLEWARE = [Middleware(_only_allowed_hosts)]


def _compile_kernels() -> None:
    from mbrl_core.experiments.dyna_run import DynaSettings, record_dyna
    from mbrl_core.experiments.search_run import record_search
    from mbrl_core.experiments.search_settings import SearchPageSettings
    from mbrl_core.experiments.situation import GAMES

    runs = [record_dyna(DynaSettings(agent=agent, episodes=1)) for agent in ("dyna", "sweeping")]
    for run in [runs[0], *(record_search(SearchPageSettings(game=game)) for game in GAMES), runs[1]]:
        *_, (_, recording) = run
        assert recording
        recording.window(0, 1)


@contextlib.asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    threading.Thread(target=_compile_kernels, daemon=True).start()
    yield
