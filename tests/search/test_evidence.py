import pytest

from chunker.search.evidence import Finder


def find(passage, *texts):
    return Finder(dict(enumerate(texts))).find(passage)


@pytest.mark.parametrize(
    ("passage", "text"),
    [
        ("Team 20 USD", "| Team | **20** | usd |"),
        ("see the guide now", 'See [the guide](a_(b).md "Title") now.'),
        ("see [the guide](a.md) now", "See the guide now."),
        ("R&D one two", "R&amp;D one<br>two"),
        ("H2O", "H 2 O"),
        ("cafe\u0301", "Café"),
        ("料金は無料", "この料金は無料です"),
        ("2003 Octane Natasha", "| 2003 | Film | Octane | Natasha |"),
    ],
)
def test_markup_does_not_hide_a_passage(passage, text):
    assert find(passage, "Other text.", text) == [(1, [1])]


def test_whole_words_are_preferred():
    assert find("20", "In 2024", "costs 20") == [(1, [1])]


def test_every_chunk_of_an_overlap_holds_the_passage():
    assert find("c d", "a b c d", "c d e f") == [(1, [0, 1])]


def test_a_cut_passage_is_shared_between_its_chunks():
    texts = "red green first. Then red green", "Colours\n\nblue pink last", "blue pink elsewhere"
    assert find("red green blue pink", *texts) == [(0.5, [0]), (0.5, [1])]


@pytest.mark.parametrize(
    "passage", ["", "---", "plan the costs", "The enterprise plan costs nothing at all on weekends"]
)
def test_scattered_words_and_a_mere_opening_are_no_match(passage):
    assert find(passage, "The enterprise plan costs more.", "Nothing is free at all times.") == []
