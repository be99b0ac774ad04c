"""Paragraphs, lists, listings and their order."""

import pytest

from tests.read.pdf.pdfs import PROSE, Page, chunks, read, texts

PARAGRAPH = " ".join(PROSE)
OPENING = "The keeper opens the upper gate once the water stands level with the"


def column(name):
    return [f"{name} column line {n} runs on to its right edge and" for n in range(8)]


def test_wrapped_lines_are_one_paragraph_and_space_parts_two():
    assert texts(Page().prose(100).prose(136)) == [PARAGRAPH, PARAGRAPH]


def test_an_indent_starts_a_paragraph():
    page = Page().prose(100).text(90, 124, PROSE[0]).text(72, 136, PROSE[1])
    assert texts(page) == [PARAGRAPH, PARAGRAPH]


def test_short_lines_keep_their_breaks():
    page = Page().lines(72, 100, ["Lock House", "Alderwick"]).prose(140)
    assert texts(page)[0] == "Lock House\nAlderwick"


def test_quotes_and_dashes_stay_as_printed():
    assert texts(Page().text(72, 100, "“Café” — it’s open")) == ["“Café” — it’s open"]


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "word"),
    [
        ("naviga-", "tion", "", "navigation"),
        ("tow-", "path", "A tow-path.", "tow-path"),
        ("tow-", "path", "A tow, a path and a towpath.", "towpath"),
        ("self-", "acting", "", "self-acting"),
        ("Anglo-", "Dutch", "", "Anglo-Dutch"),
        ("up-", "and downstream", "", "up- and downstream"),
    ],
)
def test_a_line_end_hyphen_goes_unless_it_belongs(head, tail, elsewhere, word):
    page = Page().lines(72, 100, [f"{OPENING} {head}", f"{tail} marker."]).text(72, 200, elsewhere)
    assert texts(page)[0] == f"{OPENING} {word} marker."


def test_a_raised_digit_does_not_change_a_number():
    page = Page().text(72, 300, "Holds 10").text(111.5, 296.5, "6", 7).text(119, 300, "litres")
    assert texts(page) == ["Holds 10^6 litres"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ((96, 297, 114, 297), "Pay ~~100~~80 in May"),
        ((132, 297, 168, 297), "Pay 10080 ~~in May~~"),
        ((96, 301, 114, 301), "Pay 10080 in May"),  # underlined
        ((20, 297, 400, 297), "Pay 10080 in May"),  # a line of a chart, behind its label
        ((92, 297, 114, 297), "Pay ~~100~~80 in May"),  # with the space before it
        ((130, 297, 146, 297), "Pay 10080 in May"),  # a bar that is wider than what it crosses
        ((72, 297, 78, 297), "Pay 10080 in May"),  # part of one letter
    ],
)
def test_struck_out_text_does_not_read_as_current(rule, expected):
    page = Page().prose(200).text(72, 300, "Pay 10080 in May", font="mono").rule(*rule)
    assert expected in texts(page)[-1]


def test_text_that_a_figure_crops_away_is_not_read():
    figure = Page().text(72, 200, "Above").text(72, 300, "Shown").text(400, 300, "Beside")
    assert texts(Page().figure(figure, (280, 280, 100, 40), shift=228)) == ["Shown"]


def test_a_thick_stroke_behind_text_strikes_nothing_out():
    page = Page().draw("q 12 w").rule(72, 297, 104, 297).draw("Q").text(72, 300, "Locked")
    assert texts(page) == ["Locked"]


def test_a_paragraph_runs_over_the_page_and_past_its_footnote():
    first = Page().prose(300).text(72, 600, PROSE[0]).text(72, 620, "1 At low tide.", 8)
    second = Page().text(72, 200, PROSE[1])
    blocks = read(first, second).blocks
    assert [(block.text.strip(), block.start, block.end) for block in blocks[1:]] == [
        (PARAGRAPH, 1, 2),
        ("1 At low tide.", 1, 1),
    ]
    assert [(c.start_page, c.end_page) for c in chunks(first, second)] == [(1, 2)]


def test_each_part_of_a_long_paragraph_has_its_own_pages():
    pages = [Page().lines(72, 200, [f"{word} " * 12] * 9) for word in ("alpha", "bravo", "delta")]
    found = chunks(*pages, max_tokens=40)
    assert len(found) > 6
    for chunk in found:
        numbers = [n for n, word in enumerate(("alpha", "bravo", "delta"), 1) if word in chunk.text]
        assert (chunk.start_page, chunk.end_page) == (numbers[0], numbers[-1])


@pytest.mark.parametrize("is_drawn_across", [False, True])
def test_two_columns_are_read_one_after_the_other(is_drawn_across):
    page = Page()
    if is_drawn_across:
        for n, cells in enumerate(zip(column("west"), column("east"), strict=True)):
            page.row(200 + 12 * n, cells, xs=(72, 320))
    else:
        page.lines(72, 200, column("west")).lines(320, 200, column("east"))
    assert texts(page) == [" ".join(column("west") + column("east"))]


def test_a_box_that_is_drawn_last_is_read_where_it_stands():
    page = Page().text(72, 200, "First.").text(72, 500, "Third.").text(72, 350, "Second.")
    assert texts(page) == ["First.", "Second.", "Third."]


def test_a_page_that_is_set_sideways_is_read():
    page = Page()
    for n, line in enumerate(PROSE):
        page.text(200 + 12 * n, 700, line, turn="0 1 -1 0")
    assert texts(page) == [PARAGRAPH]


def test_a_label_at_an_angle_does_not_break_into_a_sentence():
    page = Page().text(72, 300, PROSE[0]).text(30, 320, "Depth in metres", turn="0 1 -1 0")
    assert texts(page.text(72, 312, PROSE[1])) == [PARAGRAPH, "Depth in metres"]


def test_clauses_keep_their_numbers_and_their_nesting():
    page = Page().row(200, ["4.1", "\n".join(PROSE)], xs=(72, 108))
    page.row(230, ["(a)", "by day;"], xs=(108, 140)).row(248, ["(b)", "by night."], xs=(108, 140))
    page.row(266, ["4.2", "Tolls are due."], xs=(72, 108))
    assert texts(page) == [
        f"4.1 {PARAGRAPH}",
        "    (a) by day;",
        "    (b) by night.",
        "4.2 Tolls are due.",
    ]


def test_a_number_that_a_sentence_wraps_to_is_no_item():
    lines = [f"{OPENING} mark in clause", "4.2 and then waves the boats through."]
    assert texts(Page().lines(72, 200, lines)) == [" ".join(lines)]


@pytest.mark.parametrize(
    "bullet",
    [
        lambda page, y: page.text(72, y, "•"),
        lambda page, y: page.text(72, y, "n", font="dingbats"),
        lambda page, y: page.draw(f"76 {792 - y + 1} 4 4 re f"),
    ],
)
def test_bullets_of_any_make_give_a_list(bullet):
    page = Page()
    for y, item in ((200, "rope"), (212, "windlass")):
        bullet(page, y).text(88, y, item)
    assert texts(page) == ["- rope", "- windlass"]


def test_monospaced_lines_are_code_with_their_indents_over_pages():
    first = Page().prose(200).text(72, 240, "def depth(lock):", font="mono")
    first.text(96, 252, "x  = 1", font="mono").text(96, 276, "return x", font="mono")
    second = Page().text(72, 200, "depth(2)", font="mono").prose(240)
    assert (
        texts(first, second)[1]
        == "```\ndef depth(lock):\n    x  = 1\n\n    return x\ndepth(2)\n```"
    )


def test_a_typewritten_document_is_prose():
    assert texts(Page().lines(72, 200, PROSE, font="mono")) == [PARAGRAPH]


def test_an_option_over_its_description_is_a_label():
    term, text = read(Page().text(72, 200, "--depth", font="mono").lines(108, 212, PROSE)).blocks
    assert (term.text, term.is_label, text.text) == ("--depth\n\n", True, f"{PARAGRAPH}\n\n")
