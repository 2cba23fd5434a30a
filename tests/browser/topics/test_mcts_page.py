import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import mbrl_core as mb
from mbrl_core.experiments.shared.search.run import record_search
from mbrl_core.experiments.shared.search.settings import SearchPageSettings
from mbrl_core.runtime.chunks import finished

_NOTE_CANVAS_TEXT = """() => {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.painted = new Set();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    painted.add(String(text));
    fillText.call(this, text, ...place);
  };
}"""
_GROUPS = """groups => groups.map((group) => [
  group.querySelector("h3").textContent,
  [...group.querySelectorAll(".row")].map((row) => [...row.children].map((cell) => cell.textContent)),
])"""


def why_not(viewer):
    return viewer.page.get_by_label("Why not this move?")


def answers_of(viewer):
    """By the move's number: its name, and what the page says when asked about it."""
    answers = {}
    for move, name in why_not(viewer).evaluate("menu => [...menu.options].slice(1).map((o) => [o.value, o.text])"):
        why_not(viewer).select_option(move)
        viewer.says(re.compile(f"^(Why not {name}\\?|This is the search's choice: {name}\\.)"))
        answers[int(move)] = name, viewer.page.locator(".sentence").inner_text()
    return answers


def assert_agree(answers, played):
    name = answers[played][0]
    assert [move for move, (_, words) in answers.items() if "search's choice" in words] == [played]
    for move, (_, words) in answers.items():
        assert move == played or re.search(f"{name}(, which)? is played", words), words


def accounts_of(viewer):
    """The side panel's rows by section, once each section's N has been checked against its rows."""
    groups = dict(viewer.page.locator(".candidates .group").evaluate_all(_GROUPS))
    assert groups
    for title, rows in groups.items():
        counts = [title.split("N = ")[1], *(row[1] or "0" for row in rows)]
        total, *parts = (int(count.replace(",", "")) for count in counts)
        assert total == sum(parts), (title, rows)
    return groups


def selected_rows(viewer):
    [rows] = [rows for title, rows in accounts_of(viewer).items() if title.startswith("The selected node")]
    return {row[0]: row[1:] for row in rows}


def test_clicking_the_board_sets_the_position(visit):
    viewer = visit("mcts?moves=0_3_1_4&at=20")
    viewer.canvas.click(position={"x": 135, "y": 48})
    viewer.says("X has won")
    viewer.press("Undo move")
    viewer.wait_for_link(moves="0_3_1_4", at="20")
    viewer.press("Clear board")
    viewer.wait_for_link(moves="")


def test_a_search_plays_phase_by_phase(visit):
    viewer = visit("mcts?game=connect-four&at=100.0")
    before = mb.mcts(mb.ConnectFour(), simulations=99, c=1.41)
    viewer.says("ln(99)", ".formula")
    viewer.says(f"column 0{before.visits[0]}", ".candidates [data-node]")
    for phase in ("Selection", "Expansion", "Simulation", "Backup"):
        viewer.says(phase)
        viewer.says(phase, ".algorithm [aria-current=step]")
        viewer.press("Step forward")


def test_the_tree_zooms_folds_and_comes_back(visit):
    viewer = visit("mcts?game=connect-four&simulations=2000&at=2000")
    whole, box = viewer.picture(), viewer.canvas.bounding_box()
    viewer.canvas.click(position={"x": (box["width"] + 232) / 2, "y": 30})
    viewer.says("The root has had 2,000 visits", ".caption")
    pictures = {whole}
    for name in ("Fold or unfold the selected node", "Zoom in"):
        viewer.press(name)
        pictures.add(viewer.picture())
    assert len(pictures) == 3
    viewer.press("Fit the whole tree")
    assert viewer.picture() == whole


def test_why_not_and_exact_values(visit):
    viewer = visit("mcts?moves=0_4_1&at=300")
    why_not(viewer).select_option(label="left")
    viewer.says("Why not left? After 300 simulations it has 18 visits against 220 for top right")
    viewer.press("Exact values")
    viewer.says("exact: loses", ".candidates")
    assert len(accounts_of(viewer)) > 2


@pytest.mark.parametrize(
    ("query", "reasons"),
    [
        # Early on, column 1 is ahead. In the end it has the better Q, and column 4 has the visits.
        ("moves=3_3_2&simulations=2000&reuse=1&at=45.0", ["Its Q is higher, −0.10 against −0.12, but visits decide"]),
        ("moves=&simulations=14&c=5&at=14", ["as does", "The tie"]),
        ("moves=&simulations=30&final=value&at=30", ["but the highest Q decides"]),
        ("moves=&simulations=5&final=sample&at=5", ["had probability 20%", "it has no visits"]),
    ],
    ids=["mid-search", "tie", "highest Q", "sampling and unvisited"],
)
def test_why_not_agrees_with_the_move_played(visit, query, reasons):
    viewer = visit(f"mcts?game=connect-four&{query}")
    viewer.page.evaluate(_NOTE_CANVAS_TEXT)
    answers = answers_of(viewer)
    [played] = set(re.findall(r"plays column (\d)", " ".join(viewer.page.evaluate("[...painted]"))))
    assert_agree(answers, int(played))
    assert all(any(reason in words for _, words in answers.values()) for reason in reasons), answers


def test_why_not_agrees_with_a_puct_search(visit):
    viewer = visit("alphazero?game=tic-tac-toe&moves=0&simulations=7&at=0")
    best = mb.mcts(mb.TicTacToe(), [0], 7, 1.41, network=mb.pretrained("tic-tac-toe")).action
    answers = answers_of(viewer)
    assert_agree(answers, best)
    assert any("no visits" in words and "prior is" in words for _, words in answers.values())
    viewer.slider("Timeline").press("End")
    why_not(viewer).select_option(str(best))
    viewer.says("The selected node, now", ".candidates")
    assert selected_rows(viewer)["itself"][0] == "1"


def test_counts_under_a_chance_node_and_at_the_horizon_account_for_n(visit):
    viewer = visit("mcts?game=table&world=lake&moves=&node=1&at=300")
    rows = selected_rows(viewer)
    assert rows["itself"] == ["1", "its first visit, as a new leaf"]
    assert [rows[state][2] for state in ("(2,1)", "(1,0)")] == ["probability 70%", "slip, probability 15%"]
    viewer = visit("mcts?game=table&world=lake&moves=&horizon=1&node=1_0&at=300")
    assert selected_rows(viewer)["itself"][1] == "the horizon of 1 step is reached"


def test_counts_in_a_large_reused_tree_account_for_n(visit):
    settings = SearchPageSettings(game="go", moves=(12, 7), simulations=100_000, reuse=True)
    nodes = finished(record_search(settings)).window(100_000, 100_000).tables["nodes0"]
    node = np.where(nodes["undrawn"] == nodes["visits"] - 1, nodes["visits"], 0).argmax()  # it has no drawn child
    visits, moves = nodes["visits"][node], []
    while node:
        node, moves = nodes["parent"][node], [str(nodes["move"][node]), *moves]
    viewer = visit(f"mcts?game=go&moves=12_7&simulations=100000&reuse=1&node={'_'.join(moves)}&at=100000")
    assert visits > 5
    assert {name: row[0] for name, row in selected_rows(viewer).items()} == {
        "not drawn": f"{visits - 1}",
        "itself": "1",
    }
    [root] = [rows for title, rows in accounts_of(viewer).items() if title.startswith("At the root")]
    assert [row[0] for row in root[-2:]] == ["12 more", "itself"]
    why_not(viewer).select_option(label="C2")
    viewer.says("The last turn's search gave it", ".candidates")
    assert selected_rows(viewer)["itself"] == ["1", "its first visit, in the last turn"]


def test_links_files_and_exports_keep_the_selection(visit, tmp_path):
    viewer = visit("mcts?moves=0_4_1&at=300&node=<b>&why=4")
    viewer.says("Backup")  # the centre is taken, and the other text is no node
    why_not(viewer).select_option(label="left")
    viewer.until(lambda: viewer.link()["why"].startswith("3~"))
    kept = {key: viewer.link()[key] for key in ("node", "why")}
    viewer.open_panel("Share", "Save or open")
    assert kept.items() <= json.loads(viewer.download("Save as JSON"))["settings"].items()
    viewer.page.get_by_role("tab", name="Export").click()
    (exported := tmp_path / "mcts.html").write_bytes(viewer.download("HTML page"))
    viewer.close_panel()
    linked = visit(viewer.page.url.removeprefix(f"{viewer.origin}/"))
    offline = visit(exported.name, tmp_path.as_uri())
    for other in (linked, offline):
        other.says("Why not left?")
        expect(why_not(other)).to_have_value("3")
        assert selected_rows(other)
    why_not(offline).select_option(label="right")
    offline.says("Why not right?")

    linked.press("Undo move")
    linked.says("Backup")
    expect(why_not(linked)).to_have_value("")
    expect(linked.page.locator(".candidates")).not_to_contain_text("selected node")


def test_the_arena_gives_a_score_with_an_interval(visit):
    viewer = visit("mcts?tab=arena&method2=random&games=20&simulations=100")
    expect(viewer.page.get_by_text("95% interval")).to_contain_text("Tic-tac-toe: A scores")
    viewer.page.get_by_label("Game", exact=True).select_option("connect-four")
    expect(viewer.page.get_by_text("95% interval")).to_contain_text("Connect Four: A scores")


def test_the_arena_offers_no_constant_to_a_planner_without_one(visit):
    viewer = visit("mcts?tab=arena&method=rollout&vary=c&games=4&simulations=30")
    viewer.says("A's simulations a move", ".js-plotly-plot")
    expect(viewer.slider("Exploration constant")).to_have_count(0)


def test_an_sgf_file_sets_the_position(visit):
    viewer = visit("mcts?at=3")
    viewer.open_panel("More settings", "Your position")
    viewer.upload(b"(;SZ[5];B[aa];W[aa])", "a.sgf")
    viewer.says("move 2 (A5) is illegal: the point is occupied", "[data-testid=stAlert]")
    viewer.upload(b"(;SZ[7]KM[5.5]AB[aa];W[dd])", "b.sgf")
    viewer.wait_for_link(game="go", board="7", komi="5.5", black="0", opener="1", moves="24")
    viewer.upload("(;SZ[9]PB[能]KM[375]HA[2];W[ee])".encode("shift_jis"), "c.sgf")
    viewer.wait_for_link(game="go", board="9", black="24_56", opener="1", moves="40")
    viewer.says("a komi of 7.5 points", "[data-testid=stAlert]")


def test_the_worked_sum_shows_without_scrolling_on_a_laptop(visit):
    expect(visit("mcts", width=1280, height=720).page.locator(".formula .term").last).to_be_in_viewport(ratio=0.95)
