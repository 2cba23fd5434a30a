from playwright.sync_api import expect

import mbrl_core as mb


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
    viewer.page.get_by_label("Why not this move?").select_option(label="left")
    viewer.says("Why not left? For O")
    viewer.press("Exact values")
    viewer.says("exact: loses", ".candidates")


def test_the_arena_gives_a_score_with_an_interval(visit):
    viewer = visit("mcts?tab=arena&method2=random&games=20&simulations=100")
    expect(viewer.page.get_by_text("95% interval")).to_contain_text("A scores")


def test_an_sgf_file_sets_the_position(visit):
    viewer = visit("mcts?at=3")
    viewer.open_panel("More settings", "Your position")
    viewer.upload(b"(;SZ[5];B[aa];W[aa])", "a.sgf")
    viewer.says("move 2 (0) is illegal", "[data-testid=stAlert]")
    viewer.upload(b"(;SZ[7]KM[5.5]AB[aa];W[dd])", "b.sgf")
    viewer.wait_for_link(game="go", board="7", komi="5.5", black="0", opener="1", moves="24")
