"""Saved files, and the snippet and CSV that go with them. Nothing in `version-1` may ever be changed."""

import csv
import io
import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbrl_core as mb
from mbrl_core.experiments.compare.run import CompareSettings
from mbrl_core.experiments.contents import PAGES
from mbrl_core.experiments.saved import Saved, read_saved
from mbrl_core.experiments.topics import topic_of
from mbrl_core.experiments.uncertainty.own_points import OwnPoints
from mbrl_core.experiments.uncertainty.settings import EnsembleSettings
from mbrl_core.formats.link import read_link

VERSION_1 = Path(__file__).with_name("version-1")
LINKS = {urlsplit(link).path: urlsplit(link).query for link in (VERSION_1 / "links.txt").read_text().split()}
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 300) | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(["x", "y", "names"]), inner),
    max_leaves=8,
)


def rows_of(text):
    """Without the one column that is a measured time."""
    return [row | {"seconds": ""} for row in csv.DictReader(io.StringIO(text))]


def printed_by(saved, capsys):
    exec(saved.python(), {})
    return capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_a_version_1_link_and_file_open_whole(page):
    content, query = (VERSION_1 / f"{page}.json").read_bytes(), dict(parse_qsl(LINKS[page], keep_blank_values=True))
    saved, reading = read_saved(content), read_link(type(topic_of(page).opening_settings)(), query)
    assert (vars(reading.settings), reading.playhead, reading.problems) == (vars(saved.settings), saved.playhead, [])
    written, again = json.loads(content), json.loads(saved.json())
    assert written.pop("settings").items() <= again.pop("settings").items()
    assert written | {"version": 2} == again


@pytest.mark.parametrize("page", PAGES)
def test_the_snippet_prints_the_numbers_of_the_saved_file(page, capsys):
    rows = rows_of(mb.as_csv(mb.open_experiment(path := VERSION_1 / f"{page}.json")))
    assert len(rows) > 1
    assert rows_of(printed_by(read_saved(path.read_bytes()), capsys)) == rows


@pytest.mark.parametrize(
    ("page", "settings", "column"),
    [
        ("models", {"world": "ledge", "ask": "loop"}, "chance_of_arriving"),
        ("compare", {"sweep": "alpha", "seeds": 2, "episodes": 3}, "steps_per_episode_low"),
        ("mcts", {"tab": "play", "moves": [0, 4, 1]}, "is_chosen"),
        ("mcts", {"tab": "arena", "games": 4, "simulations": 20}, "score"),
        ("alphazero", {"tab": "parts", "game": "tic-tac-toe", "moves": []}, "share"),
        ("alphazero", {"tab": "train"}, "policy_loss"),
        ("muzero", {"tab": "loss", "steps": 8}, "wrong_squares"),
        ("muzero", {"tab": "train", "network": "shipped"}, "policy_loss"),
        ("muzero", {"tab": "match", "pairs": 5, "generation": 1}, "score_low"),
        ("muzero", {"tab": "play", "you": "second"}, "is_chosen"),
        ("uncertainty", {"tab": "plan", "model": "process"}, "epistemic"),
        ("latent", {"tab": "steer", "steer": [2, -2]}, "dream_reward"),
        ("latent", {"tab": "belief"}, "step"),
    ],
)
def test_other_tabs_have_numbers_too(page, settings, column):
    assert len(set(mb.experiment(page, settings)[column])) > 1


def test_the_numbers_are_the_librarys():
    lengths = mb.dyna_q(mb.DYNA_MAZE.mdp(), planning_steps=7, seed=4).episode_lengths
    assert mb.experiment("dyna", {"n": 7, "seed": 4})["episode_steps"] == lengths.tolist()
    data, found = mb.experiment("mcts", {"moves": [], "simulations": 90, "c": 1}), mb.mcts(mb.TicTacToe(), [], 90, 1)
    assert [n for n, at in zip(data["visits"], data["iteration"], strict=True) if at == 90] == found.visits.tolist()


@given(st.tuples(st.text(), st.text()))
def test_names_stay_text_in_the_file_and_the_snippet(names):
    saved = Saved("uncertainty", EnsembleSettings(tab="own"), None, OwnPoints((0.0, 1.0), (2.0, 3.0), names))
    assert read_saved(saved.json().encode()) == saved
    exec(saved.python().rpartition("data = ")[0], found := {})
    assert found["points"]["names"] == names


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1"])
def test_a_name_is_no_formula_in_a_spreadsheet(name):
    assert list(csv.reader(io.StringIO(mb.as_csv({name: [name, -1]})))) == [[f"'{name}"], [f"'{name}"], ["-1"]]


@pytest.mark.parametrize("page", PAGES)
@given(data=st.data())
def test_any_file_gives_an_experiment_or_a_message(page, data):
    parts = json.loads((VERSION_1 / f"{page}.json").read_bytes())
    place = data.draw(st.sampled_from([parts, parts["settings"]]))
    place[data.draw(st.sampled_from(list(place)))] = data.draw(ANY_JSON)
    try:
        saved = read_saved(json.dumps(parts).encode())
    except ValueError:
        return
    assert read_saved(saved.json().encode()) == saved._replace(version=2)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-9], "line [0-9]+, column"),
        (lambda text: "[" * 10**5, "not a JSON text file"),
        (lambda text: "{}", "not a saved experiment"),
        (lambda text: text + " " * 2 * 10**6, "at most 2 MB"),
        (lambda text: text.replace('"version": 2', '"version": 9'), "its version is 9"),
        (lambda text: text.replace('"seeds"', '"seeds": 5, "seeds"'), "gives 'seeds' two values"),
        (lambda text: text.replace('"seeds"', '"seds"'), "no setting 'seds'"),
        (lambda text: text.replace('"seeds": 30', '"seeds": 0'), "seeds must be a whole number from 1"),
    ],
)
def test_a_bad_file_is_told_why(spoil, message):
    with pytest.raises(ValueError, match=message):
        read_saved(spoil(Saved("compare", CompareSettings()).json()).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_saved_again_is_the_same(encoding):
    saved = Saved("compare", CompareSettings(seeds=3))
    assert read_saved(saved.json().replace("\n", "\r\n").encode(encoding)) == saved


def test_a_name_typed_into_the_file_in_windows_1252_is_read():
    saved = Saved("uncertainty", EnsembleSettings(tab="own"), None, OwnPoints((0.0, 1.0), (2.0, 3.0), ("Höhe", "€")))
    assert read_saved(json.dumps(json.loads(saved.json()), ensure_ascii=False).encode("cp1252")) == saved
