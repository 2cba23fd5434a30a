"""A game on the Play tab: the past stays, and only the future forks."""

import pytest

import mbrl_core as mb
from mbrl_core.experiments.saved import Saved, read_saved
from mbrl_core.experiments.shared.search.game_run import record_game
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.formats.link import read_link, write_link
from mbrl_core.runtime.chunks import finished

BEFORE_YELLOWS_WIN = (3, 2, 0, 3, 0, 2, 6, 2, 6)


def game_of(settings):
    return finished(record_game(settings))


def frames_of(settings):
    return game_of(settings).facts["frames"]


def credits(settings):
    return [frame["last"]["by"] for frame in frames_of(settings)[1:]]


def after(settings, *moves):
    """The viewer's moves, each with its reply."""
    for move in moves:
        settings = game_of(settings.with_move(len(settings.line), move)).settings
    return settings


@pytest.fixture
def mixed():
    """Two moves set up, one reply from 2,000 simulations, and two from 30."""
    first = after(SearchPageSettings(game="connect-four", moves=(3, 3), simulations=2000, tab="play"), 0)
    return after(first.changed(simulations=30, c=0.5), 6, 1)


@pytest.mark.parametrize(
    "change", [{"simulations": 1}, {"c": 5}, {"seed": 7}, {"final": "sample"}, {"rollout": "heuristic"}], ids=str
)
def test_a_winning_move_stands_with_the_search_that_made_it(change):
    won = game_of(SearchPageSettings(game="connect-four", moves=BEFORE_YELLOWS_WIN))
    assert (won.settings.line, won.facts["frames"][-1]["reward"]) == ((*BEFORE_YELLOWS_WIN, 2), -1)
    assert frames_of(won.settings.changed(**change)) == won.facts["frames"]


def test_each_move_is_credited_to_whoever_played_it(mixed):
    expected = [None, None, *["You", "The search"] * 3]
    assert credits(mixed) == expected
    assert credits(mixed.changed(human="second")) == [*expected, "The search"]
    assert [frame["result"]["total"] for frame in frames_of(mixed) if "result" in frame] == [2000, 30, 30]


def test_the_link_and_the_file_carry_the_game(mixed):
    assert read_link(SearchPageSettings(), write_link(mixed))[:3] == (mixed, None, [])
    assert read_saved(Saved("mcts", mixed).json().encode()).settings == mixed


@pytest.mark.parametrize(("key", "text"), [("later", "9"), ("moves", "3")])
def test_a_game_that_does_not_fit_its_link_is_named(mixed, key, text):
    reading = read_link(SearchPageSettings(), write_link(mixed) | {key: text})
    assert reading.problems
    assert reading.settings.simulations == 30


def test_opening_a_search_shows_that_very_search_and_keeps_the_game(mixed):
    opened, frames = mixed.opened_at(3), frames_of(mixed)
    assert (opened.tab, opened.moves, opened.simulations, opened.c) == ("understand", (3, 3, 0), 2000, 1.41)
    assert finished(record_search(opened)).outcomes[0].visits[-1].tolist() == frames[3]["result"]["visits"]
    assert frames_of(opened) == frames
    assert frames_of(opened.changed(moves=(3, 3))) == frames


def test_another_move_forks_the_game_and_another_game_clears_it(mixed):
    forked = mixed.opened_at(3).changed(moves=(3, 3, 0, (mixed.line[3] + 1) % 7))
    assert credits(forked) == [None, None, "You", None]
    assert credits(mixed.rewound(frames_of(mixed)[-1]["undoTo"])) == credits(mixed)[:-2]
    cleared = mixed.opened_at(3).changed(game="go")
    assert (cleared.line, cleared.played) == ((), ())


def test_a_watched_game_forks_at_the_playhead():
    watched = game_of(SearchPageSettings(game="connect-four", human="neither", simulations=200))
    assert watched.forked(watched.settings, 4) == watched.settings
    assert (watched.opening().step, game_of(watched.settings.opened_at(6)).opening().step) == (0, 6)
    frames = frames_of(watched.forked(watched.settings.changed(simulations=5), 4))
    assert frames[:4] == watched.facts["frames"][:4]
    assert {frame["result"]["simulations"] for frame in frames[4:-1]} == {5}


def test_a_slip_stands_when_the_seed_changes():
    walked = after(SearchPageSettings(game="table", world="frozen-lake", horizon=50), 0, 0)
    assert len(walked.line) == 4
    assert all(frames_of(walked.changed(seed=seed)) == frames_of(walked) for seed in range(1, 6))


def test_a_slip_is_told_from_a_step():
    lasts = [frames_of(SearchPageSettings(game="table", slip=0.3, moves=(1, outcome)))[-1] for outcome in range(3)]
    one_right = 2 * 9 + 1
    assert [each["last"]["isSlip"] for each in lasts] == [each["stones"][0] != one_right for each in lasts]
    assert sum(each["last"]["isSlip"] for each in lasts) == 2


def test_the_rows_add_up_to_the_simulations_and_a_reused_tree():
    result = frames_of(SearchPageSettings(game="go", moves=(12, 7, 6), simulations=2000, reuse=True))[3]["result"]
    rows = [result["visits"][move] for move in result["leaders"]]
    assert sum(rows) + result["others"]["visits"] == result["total"] == 2000 + result["reused"]
    assert result["reused"] > 0
    assert len(rows) + result["others"]["count"] == 23


def test_go_counts_a_dead_stone_as_alive():
    wall = (2, 7, 12, 17, 22)
    over = frames_of(SearchPageSettings(game="go", black=wall, white=(0,), moves=(25, 25)))[-1]
    assert over["count"] == {"black": 15, "white": 1, "komi": 7.5, "whiteTotal": 8.5}
    assert over["score"] == 6.5
    assert mb.Go(5).areas(mb.Go(5).start(wall)) == (25, 0)


def test_going_back_to_the_game_restores_the_settings_of_its_latest_move():
    game = finished(record_game(SearchPageSettings(tab="play", moves=(0,), simulations=10))).settings
    free = min(set(range(9)) - set(game.line))
    game = finished(record_game(game.with_move(2, free).changed(simulations=50))).settings
    assert game.opened_at(1).simulations == 10
    assert game.opened_at(1).changed(tab="play").simulations == 50
    assert game.opened_at(1).changed(simulations=20).changed(tab="play").simulations == 20
