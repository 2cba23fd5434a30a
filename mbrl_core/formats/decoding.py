"""The text of a file that a person saved."""


def decoded(content: bytes) -> str:
    """Read UTF-8, Excel's plain CSV (Windows-1252) or its Unicode text (UTF-16), without a byte order mark."""
    # Imported here to keep `import mbrl_core` quick. It tries the encodings in order, where a statistical detector
    # misjudges files as short as a maze.
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
