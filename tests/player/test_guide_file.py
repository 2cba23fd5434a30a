"""Reading a guide, as a lecturer might have edited it."""

import pytest
from bs4 import BeautifulSoup

from mbrl_core.experiments.dyna.lesson import LESSON
from mbrl_core.experiments.topics import topic_of
from mbrl_core.player.guide.prose import html_of
from mbrl_core.player.guide.steps import read_guide
from mbrl_core.player.guide.typesetting import Symbol, typeset
from mbrl_core.runtime.chunks import run_here
from mbrl_core.tape import Playhead

GUIDE = r"""# A title

## One step

```toml
id = "one"
preset = "A, B and G"
link = "https://example.edu/dyna?n=4&at=2.1"
controls = ["n"]
```

A reward $R$ and a count $N(s,a)$, but no $x$. <script>alert(1)</script> ![a](https://example.edu/a.png)

::: predict
Where does right lead?

- [ ] To A
- [x] To B

[It leads to B.]{claim=right_leads_from_a_to_g link="n=0" .slow} [Look](?alpha=1&at=5&plays=1)
:::

## Notation

| Symbol | Meaning | Colour |
|---|---|---|
| $R$ | The "reward". | Reward |
| $N$ | A count. | |
| $N(s,a)$ | Tries of an action. | |
"""


def read(text):
    return read_guide(text, "dyna", LESSON.presets)


def test_a_step_has_its_moments_its_claims_and_its_symbols():
    [step] = read(GUIDE).values()
    start = LESSON.presets[1].settings.replace(planning_steps=4)
    assert [each[:3] for each in step.moments] == [
        (start, Playhead(2, 1), False),
        (start.replace(alpha=1), Playhead(5), True),
    ]
    [claim] = step.claims
    assert (claim.sentence, claim.settings.planning_steps, claim.is_slow) == ("It leads to B.", 0, True)
    assert claim.check(claim.settings, run_here).holds
    soup = BeautifulSoup(step.html, "html.parser")
    marked = [(each.text, each["data-meaning"], each.get("style")) for each in soup.select("p [data-meaning]")]
    assert marked == [("R", 'The "reward".', "color: var(--reward)"), ("N(s,a)", "Tries of an action.", None)]
    assert step.unexplained == ["x"]
    assert [(each.text, each.has_attr("data-right")) for each in soup.select(".options button")] == [
        ("To A", False),
        ("To B", True),
    ]
    assert soup.select(".answer [data-moment='1']")
    assert soup.select("script, img") == []


@pytest.mark.parametrize(
    "saved",
    [
        GUIDE.replace("\n", "\r\n"),
        GUIDE.replace("\n", " \n"),
        GUIDE.replace("## Notation", "##  NOTATION"),
        GUIDE.replace("[x]", "[X]").replace("- [", "* ["),
        GUIDE.replace("\n\n", "\n\n\n"),
    ],
)
def test_another_editors_habits_change_nothing(saved):
    def words(text):
        [step] = read(text).values()
        return step.html.split(), step.moments

    assert words(saved) == words(GUIDE)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('id = "one"', 'id = "One step"', "small letters"),
        ('id = "one"', "id = one", "Invalid value"),
        ("controls =", "sliders =", "sliders is not one of a step's keys"),
        ('["n"]', '"n"', "controls must be a list"),
        ('["n"]', '["k"]', "no control with the key k"),
        ("A, B and G", "ABG", "no preset called ABG"),
        ("n=4", "n=4000", "Planning steps could not be used"),
        ("alpha=1", "alfa=1", "alfa"),
        ("[x]", "[ ]", r"\[x\] before one"),
        ("$x$", r"$\xyz$", "a command that is not known"),
        ("$x$", r"$\frac{1$", "a brace that is not matched"),
        ("$x$", "$x_1_2$", "not LaTeX that can be typeset"),
        ("Reward |", "gold |", "gold is no colour here"),
        ("```toml\n", "", "must follow its heading"),
    ],
)
def test_a_mistake_is_named_with_its_step(old, new, words):
    with pytest.raises(ValueError, match=f'at "One step": .*{words}'):
        read(GUIDE.replace(old, new))


def test_a_symbol_is_found_however_it_is_written_and_a_named_colour_wins():
    notation = [Symbol("s_t", "A state.", "real"), Symbol("S'", "The next.")]
    formula = typeset(r"s_{t} + \textcolor{imagined}{s_t} + S^{\prime} + \max_a", notation)
    assert [each.name for each in formula.symbols] == ["st", "st", "S′"]
    assert (formula.mathml.count("--real"), formula.mathml.count("--imagined"), formula.unexplained) == (1, 1, ["a"])


def test_an_upright_name_is_no_symbol_and_no_row_is_lost():
    formula = typeset(r"\begin{array}{ll} \mathrm{KL} & K \\ x & \end{array}", [Symbol("K", "Members.")])
    assert (len(formula.symbols), formula.unexplained) == (1, ["x"])


def test_a_caption_has_no_mathematics_so_a_visitors_dollar_signs_stay_text():
    assert html_of(r"From $\a to $b") == "<p>From $\\a to $b</p>\n"


def test_a_link_to_a_step_that_has_gone_opens_the_first_and_says_so():
    reading = topic_of("dyna").read({"guide": "gone", "seed": "4"})
    assert (reading.staging.guide, reading.settings.seed) == (next(iter(topic_of("dyna").guide)), 4)
    assert [each.detail for each in reading.problems] == ["gone"]


def test_a_norms_bars_hug_their_content_in_any_browser():
    assert typeset(r"\beta \|\theta\|^2").mathml.count('lspace="0" rspace="0">‖') == 2
