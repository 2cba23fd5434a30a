"""LaTeX to MathML, with each symbol in its mark's colour and carrying its meaning."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert

COLOURS = (  # of palette.js
    *("real", "imagined", "reward", "accent", "danger", "soft"),
    *("selection", "expansion", "simulation", "backup"),
)
_ROWS = ("math", "mrow", "mstyle", "mtd", "msqrt")  # in these, a run of children may be wrapped as one symbol
_ACCENTS = {"^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}", "¯": "¯", "~": "\N{SMALL TILDE}"}  # a caret is too large
_SPACES = {"‖": "0", "⋯": "0.17em"}  # on each side; Firefox and Chromium would each choose their own
_HAVE_LIMITS = ("max", "min", "argmax", "argmin")
_FUNCTIONS = re.compile(r"\\(arg\\m(?:ax|in)|ln|log|exp|tanh|sin|cos)(?![a-zA-Z])")  # the converter gives no space


class Symbol(NamedTuple):
    latex: str
    meaning: str
    colour: str = ""

    @property
    def name(self) -> str:
        """As it is written in plain text."""
        return "".join(_parsed(self.latex).itertext())


class Formula(NamedTuple):
    mathml: str
    symbols: list[Symbol]  # that it uses
    unexplained: list[str]  # its other letters


def _lower_prime(node: Element) -> None:
    """The font's prime is already small and raised, so it must not be set as a superscript."""
    primed = Element("mrow")
    primed.append(node[0])
    ElementTree.SubElement(primed, "mo", lspace="0", rspace="0").text = "′"
    node.tag, node[:] = ("mrow", list(primed)) if node.tag == "msup" else ("msub", [primed, node[1]])


def _parsed(latex: str, is_block: bool = False) -> Element:
    if latex.count("{") - latex.count(r"\{") != latex.count("}") - latex.count(r"\}"):  # the converter would guess
        raise ValueError(f"${latex}$ has a brace that is not matched")
    named = _FUNCTIONS.sub(lambda found: rf"\operatorname{{{found[1].replace('\\', '')}}}", latex)
    named = re.sub(r"&\s*(?=\\end)", "& {} ", named)  # the converter would drop a last row that ends in an empty cell
    try:
        math = ElementTree.fromstring(convert(named, "", "block" if is_block else "inline"))
    except Exception as error:  # the converter's errors have no common base
        raise ValueError(f"${latex}$ is not LaTeX that can be typeset ({type(error).__name__})") from None
    if unknown := [text for text in math.itertext() if text.startswith("\\")]:
        raise ValueError(f"${latex}$ has a command that is not known: {unknown[0]}")
    for node in [each for each in math.iter() if each.tag in ("msup", "msubsup") and _shape(each[-1])[1] == "′"]:
        _lower_prime(node)
    return math


def _shape(node: Element) -> Any:
    """The same for two ways of writing one symbol, such as s_t and s_{t}."""
    if node.tag == "mrow" and len(node) == 1:
        return _shape(node[0])
    return node.tag, node.text, node.get("mathvariant"), *map(_shape, node)


@functools.cache
def _by_shape(notation: tuple[Symbol, ...]) -> list[tuple[list[Any], Symbol]]:
    """The longest first, so that N(s,a) is not taken for N."""
    shapes = [([_shape(part) for part in _parsed(symbol.latex)[0]], symbol) for symbol in notation]
    return sorted(shapes, key=lambda each: -len(each[0]))


def _colour(name: str) -> str:
    if name not in COLOURS:
        raise ValueError(f"{name} is no colour here. Choose one of {', '.join(COLOURS)}")
    return f"color: var(--{name})"


def _mark(node: Element, notation: tuple[Symbol, ...], formula: Formula, is_coloured: bool = False) -> None:
    if colour := node.attrib.pop("mathcolor", ""):
        node.set("style", _colour(colour))
    if node.tag == "mi" and (node.text or "").isalpha() and len(node.text or "") == 1 and not node.attrib:
        formula.unexplained.append(node.text or "")
    is_coloured, shapes, at, children = is_coloured or bool(colour), [_shape(child) for child in node], 0, []
    while at < len(node):
        known = (each for each in _by_shape(notation) if node.tag in _ROWS or len(each[0]) == 1)
        shape, symbol = next((each for each in known if shapes[at : at + len(each[0])] == each[0]), ([None], None))
        child = node[at]
        if len(shape) > 1:
            (child := Element("mrow")).extend(node[at : at + len(shape)])
        if symbol:
            child.set("data-meaning", symbol.meaning)
            child.attrib |= {"style": _colour(symbol.colour)} if symbol.colour and not is_coloured else {}
            formula.symbols.append(symbol)
        else:
            _mark(child, notation, formula, is_coloured)
        children.append(child)
        at += len(shape)
    node[:] = children


def typeset(latex: str, notation: Sequence[Symbol] = (), is_block: bool = False) -> Formula:
    math, formula = _parsed(latex, is_block), Formula("", [], [])
    math.attrib = {"display": "block"} if is_block else {}
    _mark(math, tuple(notation), formula)
    for node in math.iter():
        if node.tag == "mo" and (node.text or "").isalpha():
            node.attrib |= {"lspace": "0.17em", "rspace": "0.12em"}
        if node.tag == "mo" and (space := _SPACES.get(node.text or "")):
            node.attrib |= {"lspace": space, "rspace": space}
        if node.text == "\N{TILDE OPERATOR}":
            node.tag = "mo"  # the converter takes it for a letter
        if is_block and node.tag == "msub" and node[0].text in _HAVE_LIMITS:
            node.tag = "munder"
        if node.tag == "mover" and (accent := _ACCENTS.get(node[1].text or "")):
            node.set("accent", "true")
            node[1].text, node[1].attrib = accent, {"stretchy": "false", "class": "accent"}
    return formula._replace(mathml=ElementTree.tostring(math, "unicode", short_empty_elements=False))
