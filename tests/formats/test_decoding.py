import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mbrl_core.formats.decoding import decoded

LETTERS = st.characters(codec="utf-8", exclude_characters="\0\ufeff")
WESTERN = ["é", "1,2", "€1,2", "S·#\n..G", "x\t±y\r\n1\t2", "Länge;Höhe\n1,5;2\n", "t (µs),“T” (°C)\n1,2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_short_files_are_read_as_excel_saves_them(encoding):
    assert [decoded(text.encode(encoding)) for text in WESTERN] == WESTERN


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(LETTERS, min_size=1), st.sampled_from(["utf-8", "utf-16"]))
def test_any_unicode_text_comes_back(text, encoding):
    assert decoded(text.encode(encoding)) == text


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_give_text(content):
    assert isinstance(decoded(content), str)


def test_an_empty_file_is_empty_text():
    assert decoded(b"") == ""
