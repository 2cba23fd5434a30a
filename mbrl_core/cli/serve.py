"""The `mbrl-explorer` command."""

import argparse
import os
import sys
from pathlib import Path


def app_script() -> Path:
    """A wheel carries the app inside the package; in a checkout it lies beside it."""
    package = Path(__file__).parents[1]
    return package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"


def _offer_games(references: list[str], parser: argparse.ArgumentParser) -> None:
    os.environ["MBRL_GAMES"] = "\n".join(references)  # which is read as this module is imported
    from mbrl_core.experiments.shared.search.own_games import load_game, title_of

    titles = [title_of(reference) for reference in dict.fromkeys(references)]
    for reference in references:
        if titles.count(title := title_of(reference)) > 1:
            parser.error(f"two games are called {title}, and the menu and links need a name for each")
        try:
            load_game(reference)
        except ValueError as error:
            parser.error(str(error) if str(error).startswith(reference) else f"{reference}: {error}")


def main() -> None:
    if sys.argv[1:2] == ["train"]:
        from mbrl_core.cli.train import train

        return train(sys.argv[2:])
    if sys.argv[1:2] == ["site"]:
        from mbrl_core.cli.site import site

        return site(sys.argv[2:])
    parser = argparse.ArgumentParser(
        "mbrl-explorer",
        description="Start the app. Any other flag goes to `streamlit run`.",
        epilog="See also `mbrl-explorer site --help`, for static files, and `mbrl-explorer train --help`.",
        allow_abbrev=False,
    )
    parser.add_argument("--runs", metavar="FOLDER", help="offer the networks trained into this folder (default: runs)")
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        help="offer this environment on /control: a Gymnasium id, module:id, or file.py:ClassName; may be repeated",
    )
    parser.add_argument(
        "--game",
        action="append",
        default=[],
        help="offer this game on /mcts and /rollouts: file.py:ClassName, or an OpenSpiel game's name; may be repeated",
    )
    ours, others = parser.parse_known_args()
    if ours.runs:
        os.environ["MBRL_RUNS"] = ours.runs
    if ours.game:
        _offer_games(ours.game, parser)
    if ours.env:
        os.environ["MBRL_ENVS"] = "\n".join(ours.env)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # as the server would, but torch is about to be imported
        from mbrl_core.agents.control.pets import check_env
        from mbrl_core.experiments.shared.control.views import make_own
        from mbrl_core.worlds.control.env_calls import EnvError

        names = [reference.rpartition(":")[2] for reference in dict.fromkeys(ours.env)]
        for reference in ours.env:
            if names.count(name := reference.rpartition(":")[2]) > 1:
                parser.error(f"two environments are called {name}, and the menu and links need a name for each")
            try:
                check_env(make_own(reference))
            except EnvError as error:
                parser.error(str(error.__cause__))
            except ValueError as error:
                parser.error(f"{reference}: {error}")
    from streamlit.web import cli

    cli.main(["run", str(app_script()), *others], prog_name="streamlit")
