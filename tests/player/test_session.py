"""A session with no host at all."""

import json
import struct
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from mbrl_core.experiments.compare.run import run_comparison
from mbrl_core.experiments.shared.search.game_run import record_game
from mbrl_core.experiments.topics import topic_of
from mbrl_core.formats.link import read_link
from mbrl_core.player.runs import Runs
from mbrl_core.player.session import Session
from mbrl_core.player.topic import Playback, Scene, Topic
from mbrl_core.player.visit import Visit
from mbrl_core.settings import Refusal
from mbrl_core.tape import Playhead


def session_of(topic, scene, **query):
    session = Session(topic, Visit.from_link(read_link(topic.opening_settings, query), 2), lambda: None)
    session.player = session.connect(scene)
    return session


def read(packet):
    end = 4 + struct.unpack_from("<I", packet)[0]
    return json.loads(packet[4:end]), packet[end:]


def ask(session, number, actions=(), holds="", **changes):
    request = {"id": str(number), "visit": session.visit.name, "changes": changes, "actions": list(actions)}
    place = {"seek": session.visit.seek, "step": 40, "part": None, "wanted": 40, "plays": False, "holds": holds}
    session.hear(request | place | {"resting": False})
    return session.answer(session.player)


def test_a_change_gives_a_new_window_and_keeps_the_playhead_and_nothing_is_said_twice():
    session = session_of(topic_of("dyna"), "dyna", at="40")
    first, window = read(session.answer(session.player))
    assert session.answer(session.player) is None
    assert read(ask(session, 1, holds=first["run"]))[1] == b""
    second, other_window = read(ask(session, 2, seed="7"))
    assert (second["link"]["seed"], second["answered"], second["seek"]["step"]) == ("7", "2", 40)
    assert second["run"] != first["run"]
    assert other_window not in (b"", window)
    assert session.visit.settled.seed == 0


def test_it_is_behind_only_while_its_player_could_be_sent_a_newer_picture():
    session = session_of(topic_of("mcts"), "search", at="40")
    session.answer(session.player)
    assert not session.is_behind
    session.visit.set(seed=3)
    assert session.is_behind
    session.answer(session.player)
    assert not session.is_behind
    session.visit.set(tab="play")  # another scene, which only the page can mount
    assert not session.is_behind


def test_a_repeated_request_acts_once():
    session = session_of(topic_of("dyna"), "dyna", edits="5~wall~0~1_9~wall~0~3")
    for _ in range(2):
        ask(session, 1, [["undo"]])
    assert len(session.visit.settings.edits) == 1


def test_another_scene_gets_another_player_and_its_own_timeline():
    session = session_of(topic_of("mcts"), "search", at="200")
    session.answer(session.player)
    session.visit.set(tab="play")
    assert session.answer(session.player) is None
    earlier, session.player = session.player, session.connect("game")
    assert session.answer(earlier) is None
    answer, _ = read(session.answer(session.player))
    assert answer["seek"]["step"] == answer["length"] < 10


def test_a_player_that_connects_on_its_way_out_does_not_move_the_next_ones_playhead():
    session = session_of(topic_of("mcts"), "game", tab="play")
    session.answer(session.player)
    session.visit.jump(session.visit.settings.replace(tab="understand"), Playhead(7), plays=False)
    steps = []
    for scene in ("search", "game", "search"):
        packet = session.answer(session.connect(scene))
        steps.append(packet and read(packet)[0]["seek"]["step"])
    assert steps == [7, None, 7]


def test_a_refused_run_leaves_its_sliders_until_the_viewer_asks_for_less():
    session = session_of(topic_of("control"), "control", hidden="256", plans="1000", rounds="10", horizon="50")
    assert session.answer(session.player) is None
    assert isinstance(session.failure, Refusal)
    session.player = session.connect("plot")
    answer, _ = read(session.answer(session.player))
    assert "horizon" in answer["sliders"]
    assert "run" not in answer


def test_a_wait_ends_and_its_job_stops_when_the_settings_change():
    has_begun, has_stopped, dyna = threading.Event(), threading.Event(), topic_of("dyna")

    def endless(_):
        try:
            while True:
                has_begun.set()
                yield 0.5, None
        finally:
            has_stopped.set()

    def scene(s):
        return dyna.scene(s) if s.seed else Scene("dyna", [], lambda runs: Playback(runs.result(endless, s)))

    session = session_of(Topic("dyna", dyna.lesson, scene, dyna.data), "dyna")
    with ThreadPoolExecutor(1) as threads:
        answering = threads.submit(session.answer, session.player)
        assert has_begun.wait(30)
        session.visit.jump(dyna.opening_settings.replace(seed=1), Playhead(3), False)
        assert read(answering.result(60))[0]["link"]["seed"] == "1"
    assert has_stopped.wait(30)


def test_a_growing_result_is_news_and_a_file_waits_for_the_last():
    may_go_on, was_told = threading.Event(), threading.Event()

    def growing(_):
        yield 0.5, "half"
        may_go_on.wait()
        yield 1.0, "whole"

    runs = Runs(was_told.set, lambda: None, {})
    assert runs.so_far(growing, 0) == ("half", False)
    assert (runs.unseen(), runs.is_whole, runs.status().words) == ([], False, "Running, live")
    may_go_on.set()
    assert Runs(lambda: None, lambda: None, {}, wants_last=True).so_far(growing, 0) == ("whole", True)
    assert was_told.wait(30)
    assert (runs.unseen(), runs.status()) == ([(growing, 1)], None)


def test_a_failure_is_raised_to_whoever_asks():
    with pytest.raises(ZeroDivisionError):
        Runs(lambda: None, lambda: None, {}).result(lambda divisor: ((1, 1 / divisor) for _ in range(1)), 0)


def test_a_long_watched_game_is_shown_as_it_grows_and_ends_as_the_whole_one_does():
    query = {"tab": "play", "game": "connect-four", "you": "neither", "simulations": "20000", "seed": "11"}
    session = session_of(topic_of("mcts"), "game", **query)
    asked, deadline = session.visit.settings, time.monotonic() + 120
    parts = [game for _, game in record_game(asked) if game]
    assert [game.is_growing for game in parts] == [True] * (len(parts) - 1) + [False]
    assert parts[0].length == 0 < parts[1].length < parts[-1].length
    assert all(parts[-1].settings.line[: game.length] == game.settings.line for game in parts)
    while not (packet := session.answer(session.player)) or read(packet)[0]["isGrowing"]:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert session.visit.settings == parts[-1].settings


def test_a_chart_comes_by_the_line_once_and_again_when_it_differs():
    def figure_in(body):
        return json.loads(read(zlib.decompress(body))[0]["facts"]["figure"])

    session = session_of(topic_of("compare"), "world_and_plot", seeds="3", episodes="5")
    Runs(lambda: None, lambda: None, {}).result(run_comparison, session.visit.settings)
    answer, body = read(session.answer(session.player))
    assert answer["hasChart"]
    assert figure_in(body)["account"].startswith("Steps per episode against Episodes")
    assert read(ask(session, 1))[1] == b""
    assert figure_in(read(ask(session, 2, y="total_reward"))[1])["account"].startswith("Total reward against")
    refused = read(ask(session, 3, seeds="1000", sweep="alpha", steps="500000", **{"for": "steps"}))[0]
    assert (refused["hasChart"], session.failure) == (False, None)
