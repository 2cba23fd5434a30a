from playwright.sync_api import expect

# Both halves are made at once, so they are a double click however long the reply between them takes.
_PREPARE_DOUBLE_CLICK = """(canvas, [x, y]) => {
  const { left, top } = canvas.getBoundingClientRect();
  canvas.halves = [0, 1].map(() => new PointerEvent("pointerup", { clientX: left + x, clientY: top + y }));
}"""
_SEND_HALF = "canvas => canvas.dispatchEvent(canvas.halves.shift())"


def test_a_game_is_played_undone_and_examined(visit):
    viewer = visit("mcts?game=connect-four&moves=3_3&simulations=2000&at=3")
    moves = viewer.page.locator(".game-moves .row")
    viewer.page.get_by_role("tab", name="Play").click()
    viewer.says("column 3, was set up with the position. Your move, as Red")
    box = viewer.canvas.bounding_box()
    viewer.canvas.evaluate(_PREPARE_DOUBLE_CLICK, [box["width"] / 4, box["height"] / 2])
    viewer.canvas.evaluate(_SEND_HALF)
    viewer.says("The search played")
    viewer.canvas.evaluate(_SEND_HALF)
    viewer.slider("Simulations").fill("0")
    viewer.wait_for_link(simulations="1", moves="3_3_3")
    viewer.canvas.click(position={"x": box["width"] / 4 - 100, "y": box["height"] / 2})
    credits = ["Set up", "Set up", "You", "The search, 2,000 simulations", "You", "The search, 1 simulation"]
    expect(moves.locator("> :last-child")).to_have_text(credits)
    game = moves.all_text_contents()

    for _ in range(2):
        viewer.press("Step back")
    viewer.says("in all2,000", ".thought")
    viewer.press("Open this search")
    viewer.wait_for_link(tab="understand", moves="3_3_3", simulations="2000")
    viewer.page.get_by_role("tab", name="Play").click()
    expect(moves).to_have_text(game)
    viewer.press("Undo")
    expect(moves).to_have_text(game[:4])
    viewer.page.get_by_label("You play").select_option("neither")
    viewer.says("The search for move 5", ".thought")


def test_a_win_stands_and_go_shows_its_count(visit):
    viewer = visit("mcts?tab=play&game=connect-four&moves=3_2_0_3_0_2_6_2_6")
    viewer.says("The search played column 2. Yellow has won")
    viewer.slider("Simulations").fill("0")
    viewer.wait_for_link(simulations="1", later="2")
    viewer.says("The search played column 2. Yellow has won")
    viewer.says("From 300 simulations", ".thought")
    viewer.page.get_by_label("Game", exact=True).select_option("go")
    viewer.says("komi7.5", ".go-count")
    viewer.says("capture dead ones", ".go-count")


def test_a_view_can_be_changed_while_the_game_stays_the_same(visit):
    viewer = visit("mcts?tab=play&moves=0_4&at=2")
    viewer.page.get_by_label("Speed").select_option("4")
    viewer.wait_for_link(speed="4", moves="0_4")
