from playwright.sync_api import expect

import mbrl_core as mb


def test_a_guided_search_shows_the_networks_numbers_and_can_be_played_and_trained(visit):
    viewer = visit("alphazero?game=tic-tac-toe&moves=0&games=32&thought=8&at=20.0")
    before = mb.mcts(mb.TicTacToe(), [0], 19, 1.41, network=mb.pretrained("tic-tac-toe"))
    viewer.says(f"centre{before.visits[4]}{before.priors[4]:.0%}", ".candidates")
    for phase in ("Selection", "Expansion", "Evaluation", "Backup"):
        viewer.says(phase)
        viewer.says(phase, ".algorithm [aria-current=step]")
        viewer.press("Step forward")
    trained = viewer.picture()
    viewer.slider("Generation").fill("0")
    viewer.until(lambda: viewer.link()["generation"] == "0" and viewer.picture() != trained)
    viewer.press("Wrong prior")
    expect(viewer.page.get_by_text("centre takes the lead after")).to_be_visible()
    viewer.page.get_by_role("tab", name="Play").click()
    viewer.says("The search played")
    viewer.page.get_by_role("tab", name="Train").click()
    viewer.page.get_by_label("Speed").select_option("64")
    viewer.says("of 12", ".readout")
    viewer.slider("Timeline").press("End")
    viewer.until(lambda: viewer.page.locator(".generations .scroller .row").count() > 0)
    viewer.says("trained just now", ".generations")
