"""The book's numbers are run, and its quotations are held to the source."""

import doctest
import re
import textwrap
from pathlib import Path

import pytest

CHAPTERS = sorted((Path(__file__).parent.parent / "docs" / "book").glob("*.md"))
pytestmark = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)


def test_every_example_and_answer_prints_what_is_shown(chapter):
    sessions = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", chapter.read_text("utf-8")))
    test = doctest.DocTestParser().get_doctest(sessions, {}, chapter.name, None, None)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


def test_quoted_lines_are_in_the_source(chapter):
    text = chapter.read_text("utf-8")
    quotes = re.findall(r"(?s)\]\(([^)]+\.py)\):\n\n```py\n(.*?)```", text)
    assert 0 < len(quotes) == text.count("```py\n")
    for link, quote in quotes:
        source = (chapter.parent / link).read_text("utf-8")
        assert any(textwrap.indent(quote, " " * depth) in source for depth in range(0, 24, 4)), (
            quote
        )


def test_its_length(chapter):
    prose = re.sub(r"(?s)```.*?```|\$\$.*?\$\$", "", chapter.read_text("utf-8"))
    assert len(re.sub(r"\$[^$]+\$", "x", prose).replace("|", "").split()) <= 1500
