"""A visitor's words, as words."""

import re


def as_text(text: str) -> str:
    """Markdown that shows them as they are: no links, images or emoji."""
    one_line = re.sub(r"[`\s]+", " ", text)[:240].encode(errors="replace").decode()
    return f"` {one_line} `"
