"""The `mbrl-explorer` command."""

import sys
from pathlib import Path


def app_script() -> Path:
    """A wheel carries the app inside the package; in a checkout it lies beside it."""
    package = Path(__file__).parent
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def main() -> None:
    """Start the app, passing any flags on to `streamlit run`."""
    from streamlit.web import cli

    cli.main(["run", str(app_script()), *sys.argv[1:]], prog_name="streamlit")
