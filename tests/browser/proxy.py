"""The shipped nginx settings, beside a default site as on Debian."""

import contextlib
import os
import shutil
import subprocess

import pytest

from benchmarks.browser import ROOT, free_port, wait_until_up

NGINX_PROGRAM = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin:{ROOT}/.venv/tools/bin")
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; types {{ text/html html; }} {folders}
    {shipped}
    server {{ listen 127.0.0.1:{port} default_server; server_name _; root .; }}
}}"""

needs_nginx = pytest.mark.skipif(not NGINX_PROGRAM, reason="nginx is not installed")


@contextlib.contextmanager
def nginx(folder, replica_ports, base="", names=""):
    """Yields its port. The app has 127.0.0.1 and `names`; any other name gets the files in `folder`."""
    shipped, port = (ROOT / "deploy/nginx.conf").read_text(), free_port()
    for theirs, ours in {
        ":8501;": f":{replica_ports[0]};",
        ":8502;": f":{replica_ports[1]};",
        " 80;": f" 127.0.0.1:{port};",
        "rl.example.edu;": f"127.0.0.1 {names}; location /course/ {{ alias ./; }}",
    }.items():
        assert theirs in shipped
        shipped = shipped.replace(theirs, ours)
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(NGINX.format(folders=folders, shipped=shipped, port=port))
    process = subprocess.Popen([NGINX_PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "errors.log"], cwd=folder)
    try:
        wait_until_up(f"http://127.0.0.1:{port}{base}", process)
        yield port
    finally:
        process.kill()
        process.wait()
