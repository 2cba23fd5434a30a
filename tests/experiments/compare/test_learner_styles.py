from mbrl_core.experiments.compare.run import CompareSettings, Entry
from mbrl_core.experiments.compare.styles import styles_of
from mbrl_core.experiments.compare.topic import TOPIC


def test_a_colour_means_one_planner_and_model_in_every_preset_and_guide_step():
    shipped = [*TOPIC.lesson.presets, *(moment for step in TOPIC.guide.values() for moment in step.moments)]
    meanings = {}
    for s in (each.settings for each in shipped):
        for learner, (colour, _) in zip(s.learners().values(), styles_of(s), strict=False):
            plans = learner.planner != "none" and learner.planning_steps > 0
            meanings.setdefault(colour, set()).add(
                (learner.planner, learner.model, learner.expected) if plans else None
            )
    assert len(meanings) >= 7
    assert all(len(each) == 1 for each in meanings.values()), meanings


def test_learners_of_one_kind_differ_in_both_colour_and_dash():
    colours, dashes = zip(*styles_of(CompareSettings(entries=[Entry(planning_steps=n) for n in range(6)])), strict=True)
    assert len(set(colours)) == len(set(dashes)) == 6
