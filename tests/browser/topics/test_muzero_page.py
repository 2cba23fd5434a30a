import mbrl_core as mb


def test_the_search_tells_each_phase_and_follows_the_generation(visit):
    viewer = visit("muzero?at=9.0")
    before = mb.mcts(mb.TicTacToe(), [0, 4, 8, 2], 8, 1.41, network=mb.pretrained("muzero-tic-tac-toe"))
    viewer.says(f"bottom left{before.visits[6]}{before.priors[6]:.0%}", ".candidates")
    for words in ("Selection", "The real game has already ended", "from the hidden state alone", "Backup"):
        viewer.says(words)
        viewer.press("Step forward")
    trained = viewer.picture()
    viewer.slider("Generation").fill("0")
    viewer.until(lambda: viewer.link()["generation"] == "0" and viewer.picture() != trained)
    assert viewer.overlaps((1280, 720), (390, 800)) == {}


def test_the_loss_runs_past_the_end_and_the_match_is_charted(visit):
    viewer = visit("muzero?tab=loss&steps=8&pairs=5&at=8")
    viewer.says("The game is over, so the dynamics get a random move")
    viewer.says("11%", ".policy-terms")
    assert viewer.overlaps((1280, 720), (390, 800)) == {}
    viewer.page.set_viewport_size({"width": 1280, "height": 720})
    viewer.page.get_by_role("tab", name="Against AlphaGo Zero").click()
    viewer.page.get_by_text("At 50 simulations a move, MuZero scores").wait_for()
    viewer.page.locator(".js-plotly-plot").wait_for()
