from mbrl_core.experiments.muzero.charts import match_chart
from mbrl_core.experiments.muzero.match import Contest, play_matches
from mbrl_core.experiments.muzero.topic import TOPIC
from mbrl_core.experiments.muzero.training import LiveTraining, train_live
from pages.shell.inputs.network_controls import draw_training_charts, drop_missing_run, own_run_menu, tell_of_training
from pages.shell.page import Page
from pages.shell.plotting import show


def more_settings() -> None:
    page.control("c", "games", "pairs", "seed")
    own_run_menu(page)


def match() -> None:
    picture, side = page.picture_and_side(3, 2)
    with picture:
        page.play()
        contest = Contest.of(page.settings, page.runs.result)
        page.stream(play_matches, contest, lambda *news: show(match_chart(*news), is_picture=True))
    with side:
        page.notes()


def player() -> None:
    page.play()
    if page.settings.tab == "train":
        draw_training_charts(page)
    elif TOPIC.figures(page.settled):
        page.figures_and_notes()


def view() -> None:
    with page.tab():
        tell_of_training(page, train_live, LiveTraining.of(page.settings))
        match() if page.settings.tab == "match" else player()


page = Page(TOPIC)
drop_missing_run(page)
page.draw(view, more_settings)
