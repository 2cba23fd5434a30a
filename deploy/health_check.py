"""The image's health check. It fails unless the server in this container answers."""

import os
import posixpath
from http.client import HTTPConnection

port = int(os.environ["STREAMLIT_SERVER_PORT"])
path = posixpath.join("/", os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", ""), "_stcore/health")
# Not urllib, which would send this to the proxy that Docker can name in every container's environment.
connection = HTTPConnection("127.0.0.1", port)
connection.request("GET", path)
if (response := connection.getresponse()).status != 200:
    raise SystemExit(f"{path} answered {response.status}: {response.read(200).decode()}")
