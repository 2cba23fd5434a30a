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


def test_why_not_and_exact_values(visit):
    viewer = visit("mcts?moves=0_4_1&at=300")
    viewer.page.get_by_label("Why not this move?").select_option(label="left")
    viewer.says("Why not left? For O")
    viewer.press("Exact values")
    viewer.says("exact: loses", ".candidates")


def test_a_game_is_played_undone_and_examined(visit):
    viewer = visit("mcts?moves=&simulations=2000&at=3")
    viewer.page.get_by_role("tab", name="Play").click()
    viewer.says("Your move")
    box = viewer.canvas.bounding_box()
    viewer.canvas.click(position={"x": box["width"] / 2 - 140, "y": 80})
    viewer.says("The search played centre. Your move")
    viewer.press("Open this search")
    viewer.wait_for_link(tab="understand", moves="0")
    viewer.page.get_by_role("tab", name="Play").click()
    viewer.press("Undo")
    viewer.wait_for_link(moves="")
    viewer.page.get_by_label("You play").select_option("neither")
    viewer.says("The search played")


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


def test_rollouts_are_fooled_where_search_is_not(visit):
    viewer = visit("rollouts?at=20")
    viewer.says("0.463", ".side")
    viewer.preset("Fooled")
    viewer.says("rollouts take centre, which draws with perfect play")
    viewer.says("which wins with perfect play")
