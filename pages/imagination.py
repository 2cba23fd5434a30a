from mbrl_core.experiments.imagination.settings import PIXELS
from mbrl_core.experiments.imagination.topic import TOPIC
from pages.shell.page import Page


def view() -> None:
    page.play()
    page.figure("race")
    page.figures_in_a_row([key for key in TOPIC.figures(page.settled) if key != "race"])
    page.notes()


def more_settings() -> None:
    page.control("real_steps", "explore", *["members", "hidden"] * (page.settings.task != PIXELS), "seed")


page = Page(TOPIC)
page.draw(view, more_settings)
