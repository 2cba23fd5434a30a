from playwright.sync_api import expect

import mbrl_core as mb


def test_a_dyna_step_plays_line_by_line(visit):
    viewer = visit("dyna?at=0")
    viewer.preset("A, B and G")
    for words, line in [
        ("right from B reaches G, reward +1", "Take an"),
        ("Direct update: from the real step, Q(B, right) rises to 0.5", "Q(S,A) ←"),
        ("Model update", "Model(S,A) ← R"),
        ("Planning update 1 of 3", "Repeat n times"),
    ]:
        viewer.says(words)
        viewer.says(line, ".algorithm [aria-current=step]")
        viewer.press("Step forward")
    expect(viewer.page.locator(".row.replayed")).to_have_count(1)


def test_the_model_table_and_the_grid_point_at_each_other(visit):
    viewer = visit("dyna?episodes=3&at=999999")
    before = viewer.picture()
    viewer.page.locator(".model .rows .row").nth(5).hover()
    viewer.says("Last update of", ".caption")
    assert viewer.picture() != before
    box = viewer.canvas.bounding_box()
    viewer.page.mouse.move(box["x"] + box["width"] - 36, box["y"] + box["height"] / 2 - 130)
    viewer.says("Last update of Q((1,8), up)", ".caption")
    viewer.says(f"{mb.dyna_q(mb.DYNA_MAZE.mdp(), episodes=3).q[17, 0]:.3g}", ".row.focus")


def test_dyna_views_and_episodes(visit):
    viewer = visit("dyna?by=episode&at=0")
    lengths = mb.dyna_q(mb.DYNA_MAZE.mdp()).episode_lengths
    viewer.press("Step forward")
    viewer.press("Step forward")
    viewer.wait_for_link(at=str(lengths[:2].sum()))
    pictures = set()
    for view in ("V", "Policy", "Q"):
        viewer.press(view)
        pictures.add(viewer.picture())
    assert len(pictures) == 3
    expect(viewer.page.get_by_text("Mean of 30 seeds")).to_be_visible()


def test_clicking_the_board_sets_the_position(visit):
    viewer = visit("mcts?moves=0_3_1_4&at=20")
    viewer.canvas.click(position={"x": 160, "y": 50})
    viewer.says("X has won")
    viewer.press("Undo move")
    viewer.wait_for_link(moves="0_3_1_4", at="20")
    viewer.press("Clear board")
    viewer.wait_for_link(moves="")


def test_a_search_plays_phase_by_phase(visit):
    viewer = visit("mcts?game=connect-four&at=100.0")
    before = mb.mcts(mb.ConnectFour(), simulations=99, c=1.41)
    viewer.says("ln 99", ".formula")
    viewer.says(f"column 0{before.visits[0]}", ".candidates [data-node]")
    for phase in ("Selection", "Expansion", "Simulation", "Backup"):
        viewer.says(phase)
        viewer.says(phase, ".algorithm [aria-current=step]")
        viewer.press("Step forward")


def test_the_tree_zooms_folds_and_comes_back(visit):
    viewer = visit("mcts?game=connect-four&simulations=2000&at=2000")
    whole, box = viewer.picture(), viewer.canvas.bounding_box()
    viewer.canvas.click(position={"x": (box["width"] + 258) / 2, "y": 30})
    viewer.says("The root has had 2,000 visits", ".caption")
    pictures = {whole}
    for name in ("Fold or unfold the selected node", "Zoom in"):
        viewer.press(name)
        pictures.add(viewer.picture())
    assert len(pictures) == 3
    viewer.press("Fit the whole tree")
    assert viewer.picture() == whole


def test_a_click_adds_a_point_and_another_removes_it(visit):
    viewer = visit("uncertainty")
    before, box = viewer.picture(), viewer.page.locator(".xy .nsewdrag").first.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
    viewer.page.mouse.click(*place)
    viewer.until(lambda: viewer.link()["add"] and viewer.picture() != before)
    x, y = map(float, viewer.link()["add"].split("~"))
    assert abs(x) < 0.02
    assert abs(y + 1) < 0.02
    viewer.page.mouse.click(*place)
    viewer.until(lambda: viewer.picture() == before)
    viewer.slider("Ensemble size").fill("2")
    viewer.until(lambda: viewer.picture() != before)
