"""Mark the glossary's terms in our own prose. The player's glossary.js shows their meanings, and marks its own text."""

import html
import re

from mbrl_core.player.glossary import TERMS
from mbrl_core.runtime.cache import cached

_TERM = re.compile(rf"\b({'|'.join(map(re.escape, sorted(TERMS, key=len, reverse=True)))})s?\b", re.IGNORECASE)
_MEANINGS = {term.lower(): meaning for term, meaning in TERMS.items()}


@cached
def explained(markdown: str) -> str:
    """Only each term's first use. The result holds HTML, so a visitor's words must never come this way."""
    seen = set()

    def mark(found: re.Match[str]) -> str:
        if (term := found[1].lower()) in seen:
            return found[0]
        seen.add(term)
        return f'<abbr title="{html.escape(_MEANINGS[term])}" tabindex="0">{found[0]}</abbr>'

    return _TERM.sub(mark, markdown)
