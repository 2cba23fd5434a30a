"""Where the viewer's browser finds the app, for links that leave it."""

from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mbrl_core.experiments.contents import PAGES


def root_url(reported: str, base_path: str, is_embedded_topic: bool) -> str:
    """The start page's URL. A browser reports the outer page's instead of a frame's, if the two have one origin."""
    scheme, host, path, *_ = urlsplit(reported)
    folder, _, last = path.rpartition("/")
    if base_path:
        path = f"/{base_path.strip('/')}"
    elif last in PAGES:
        path = folder  # not empty if a proxy takes off a prefix of which the server knows nothing
    elif is_embedded_topic:
        path = ""
    return f"{scheme}://{host}{path.rstrip('/')}/"


def page_url(path: str) -> str:
    """`st.context.url` will not do: it cuts a page's name off any URL that ends in it, such as /world-models/."""
    context = get_script_run_ctx()
    if not (context and context.context_info and context.context_info.url):
        return path
    is_embedded_topic = bool(st.context.is_embedded and path)
    return root_url(context.context_info.url, st.get_option("server.baseUrlPath"), is_embedded_topic) + path
