"""`mbrl-explorer train`."""

import argparse
import dataclasses
import os
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from mbrl_core.agents.pretrained import PIXEL_NAMES, RUN_SUFFIX, runs_folder
from mbrl_core.agents.self_play.catalogue import MUZERO_PREFIX, NAMED_GAMES, muzero_recipe_for, recipe_for
from mbrl_core.agents.self_play.recipe import MuZeroRecipe, Recipe, SelfPlayRecipe
from mbrl_core.experiments.shared.own_code import load_own
from mbrl_core.worlds.game import check_game, is_plain
from mbrl_core.worlds.games.python_rules import name_of_game

_BAR = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left  {desc}"
_RECIPE_OPTIONS = vars(Recipe()) | vars(MuZeroRecipe())
_NAMES = f"{', '.join([*NAMED_GAMES, *PIXEL_NAMES])}, or your own game as file.py:ClassName"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mbrl-explorer train",
        description="Train by self-play, or from pixels. The same command resumes a stopped game.",
    )
    parser.add_argument("game", help=f"{_NAMES}. With {MUZERO_PREFIX} before a game, MuZero learns it.")
    parser.add_argument(
        "--out", default="runs/", metavar="PATH", help="a file or a folder; default: runs/GAME.safetensors"
    )
    parser.add_argument("--seed", type=int, default=0)
    recipe = parser.add_argument_group("the recipe; each game has its own defaults")
    for name, default in _RECIPE_OPTIONS.items():
        recipe.add_argument(f"--{name.replace('_', '-')}", type=type(default), metavar="N")
    return parser


def _is_muzero(game: str) -> bool:
    """A user's own file may have a name that starts with the prefix."""
    return game.startswith(MUZERO_PREFIX) and not Path(game.rpartition(":")[0]).is_file()


def _output_path(out: str, game: str) -> Path:
    """A new file gets the suffix by which the app finds it."""
    path = Path(out)
    if path.is_dir() or out.endswith(("/", os.sep)) or path.resolve() == runs_folder().resolve():
        name = game.removeprefix(MUZERO_PREFIX).rpartition(":")[2].lower()
        return path / f"{MUZERO_PREFIX * _is_muzero(game)}{name}{RUN_SUFFIX}"
    return path if path.suffix == RUN_SUFFIX or path.exists() else path.with_name(path.name + RUN_SUFFIX)


def _how_to_open(path: Path, page: str) -> str:
    if path.suffix != RUN_SUFFIX:
        return f"The app offers only files whose names end in {RUN_SUFFIX}."
    is_usual = path.parent.resolve() == runs_folder().resolve()
    command = shlex.join(["mbrl-explorer", *([] if is_usual else ["--runs", str(path.parent)])])
    return f"To use it, run `{command}` and choose {path.stem} under More settings on /{page}."


def _until_interrupted[T](chunks: Iterator[T]) -> Iterator[T]:
    """Ctrl-C takes effect between two chunks, and a second one kills at once."""
    is_pressed = threading.Event()

    def hear(*_: object) -> None:
        is_pressed.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    usual = signal.signal(signal.SIGINT, hear)
    try:
        for chunk in chunks:
            yield chunk
            if is_pressed.is_set():
                raise KeyboardInterrupt
    finally:
        signal.signal(signal.SIGINT, usual)


def _with_options[R: SelfPlayRecipe](recipe: R, options: argparse.Namespace, method: str) -> R:
    given = {name: value for name in _RECIPE_OPTIONS if (value := getattr(options, name)) is not None}
    if foreign := [f"--{name.replace('_', '-')}" for name in given if name not in vars(recipe)]:
        raise ValueError(f"{method} has no {' or '.join(foreign)}")
    return dataclasses.replace(recipe, **given)


def _self_play(options: argparse.Namespace, path: Path) -> None:
    from mbrl_core.agents.self_play.alphazero import AlphaZeroTrainer
    from mbrl_core.agents.self_play.muzero import MuZeroTrainer

    is_muzero = _is_muzero(options.game)
    named = options.game.removeprefix(MUZERO_PREFIX) if is_muzero else options.game
    if named not in NAMED_GAMES and ":" not in named:
        raise ValueError(f"game must be one of {_NAMES}, not {options.game}")
    game = NAMED_GAMES.get(named) or load_own(named)
    game = check_game(game() if callable(game) else game)
    trainer = (
        MuZeroTrainer(game, _with_options(muzero_recipe_for(game), options, "MuZero"), options.seed)
        if is_muzero
        else AlphaZeroTrainer(game, _with_options(recipe_for(game), options, "AlphaGo Zero"), options.seed)
    )
    chunks = _until_interrupted(trainer.training(path))
    start = next(chunks)
    done = len(start.result.log) if start.result else 0
    name = name_of_game(game) if is_plain(game) else game
    print(f"Going on after generation {done}." if done else f"Training {name} from nothing.", flush=True)
    with tqdm(total=1.0, initial=start.share, bar_format=_BAR, smoothing=0) as bar:
        for share, checkpoints in chunks:
            stage = "" if checkpoints else f"generation {done + 1}: {trainer.stage_at(share)}"
            bar.set_description_str(stage, refresh=False)
            bar.update(min(share, 1 - 1e-9) - bar.n)
            if checkpoints:
                done, line = len(checkpoints.log), checkpoints.log[-1]
                text = f"Generation {done}: policy loss {line.policy_loss:.3f}, value loss {line.value_loss:.3f}"
                if line.verdict:
                    text += f", gate {line.verdict.score:.1%}{', new champion' * line.verdict.passed}"
                bar.write(text)
                sys.stdout.flush()


def _pixels(options: argparse.Namespace, path: Path) -> None:
    from mbrl_core.agents.control.pixel_training import pixel_training, write_checkpoints
    from mbrl_core.runtime.torch_threads import one_thread

    if any(getattr(options, name) is not None for name in _RECIPE_OPTIONS):
        raise ValueError("the recipe's options are for games")
    if path.exists():
        raise ValueError(f"{path} exists; remove it, or name another with --out")
    path.parent.mkdir(parents=True, exist_ok=True)
    with one_thread(), tqdm(total=1.0, bar_format=_BAR, smoothing=0) as bar:
        for progress in _until_interrupted(pixel_training(PIXEL_NAMES[options.game], options.seed)):
            bar.update(min(progress.share, 1 - 1e-9) - bar.n)
    assert progress.result
    write_checkpoints(path, progress.result)


def train(arguments: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        path = _output_path(options.out, options.game)
        (_pixels if options.game in PIXEL_NAMES else _self_play)(options, path)
    except (ValueError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. For a game, the same command goes on from the last finished generation.\n")
    print(f"Wrote {path}")
    if options.game not in PIXEL_NAMES:
        print(_how_to_open(path, "muzero" if _is_muzero(options.game) else "alphazero"))
