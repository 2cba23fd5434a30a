from mbrl_core.experiments.alphazero.topic import TOPIC
from mbrl_core.experiments.alphazero.training import LiveTraining, train_live
from pages.shell.inputs.network_controls import draw_training_charts, drop_missing_run, own_run_menu, tell_of_training
from pages.shell.page import Page


def more_settings() -> None:
    page.control("c", "value_weight", "noise", "seed")
    own_run_menu(page)


def view() -> None:
    with page.tab():
        tell_of_training(page, train_live, LiveTraining.of(page.settings))
        page.play()
        if page.settings.tab == "train":
            draw_training_charts(page)
        elif page.settings.tab == "understand" and page.settled.position:
            page.figures_and_notes()


page = Page(TOPIC)
drop_missing_run(page)
page.draw(view, more_settings)
