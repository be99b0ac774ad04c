"""The laws on extreme input, at a twentieth of the size. benchmarks/extremes.py times them."""

import re

import pytest

from chunker import chunk
from tests import oracles
from tests.extremes import EXTREMES


@pytest.mark.parametrize("name", EXTREMES)
def test_the_cap_holds_and_no_word_is_lost(name):
    format, text = EXTREMES[name](1 if "deep" in name else 0.05)
    chunks = chunk(text, format)
    assert all(c.token_count == oracles.count(c.text) <= 512 for c in chunks)
    numbered = re.compile(r"\b[a-z]{3,9}\d+")
    assert set(numbered.findall(text)) == {w for c in chunks for w in numbered.findall(c.body)}
    if not numbered.search(text):
        assert "".join(text.split()) == "".join("".join(c.body for c in chunks).split())


@pytest.mark.parametrize("format", ["markdown", "html", "text", "csv"])
def test_lone_surrogates_and_nul_do_not_crash(format):
    (only,) = chunk("before \ud800 \0 after", format, source="\udc80.md", metadata={"k": "\ud800"})
    assert "before \ufffd" in only.text and "after" in only.text
    assert only.to_dict()["metadata"] == {"k": "\ufffd"}


def test_a_fence_longer_than_the_cap_keeps_its_span_inside_the_source():
    assert all(c.end_char <= 9000 for c in chunk("`" * 9000, max_tokens=32))


@pytest.mark.parametrize("cluster", ["👩‍👩‍👧‍👦", "🇳🇴", "e\u0301", "น้ำ"])
def test_no_cut_falls_inside_what_reads_as_one_character(cluster):
    chunks = chunk(cluster * 300, "text", 32)
    assert len(chunks) > 1
    assert all(not c.text.replace(cluster, "") for c in chunks)
