"""Pages and tables as sites, word processors and wikis write them."""

import pytest

from chunker import Chunker, InputError, chunk
from chunker.read.html import parse_page
from tests import oracles


def text_of(html, **options):
    (only,) = chunk(html, "html", **options)
    return only.text


def table_of(rows):
    (table,) = parse_page(f"<table>{rows}</table>", Chunker().rules).blocks
    return table


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ("<title>Tides | Port</title><h1><a href=/>Port</a></h1><h2>Tides</h2>", ("Tides",)),
        ("<title>Port</title><h1><a href=../index.html>Port</a></h1><h1>Tides</h1>", ("Tides",)),
        ("<header><h1>Port</h1></header><main><h1>Tides</h1>", ("Tides",)),
        ("<title>Port: Tides</title><h1>Port</h1><h2>Tides</h2>", ("Port: Tides", "Port", "Tides")),
        ("<title>Post</title><h1><a href=/post>Post</a></h1><h2>Tides</h2>", ("Post", "Tides")),
        ("<title>Microsoft Word - My notes.doc</title><h2>Tides</h2>", ("Tides",)),
        ("<title>Untitled Document</title><h2>Tides</h2>", ("Tides",)),
    ],
)
def test_neither_a_banner_nor_a_file_name_stands_over_the_text(html, path):
    (only,) = chunk(f"{html}Text", "html")
    assert only.sections[-1].heading_path == path
    assert ("Port" in only.text) == ("Port" in path)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<script src='a'/>secret</script>Text", "Text"),
        ("<div hidden/>secret</div>Text", "Text"),
        ("<!doctype html><![CDATA[secret]]>Text", "Text"),
        ("<p title='<script/>'>Text</p><textarea><p/></textarea>", "Text\n\n<p/>"),
        ("<script>//<![CDATA[\nsecret</script>Text<script>//]]></script>", "Text"),
        (
            "<s>100</s>80, <span style='text-decoration:line-through'>a <b>b</b></span>.",
            "~~100~~ 80, ~~a b~~.",
        ),
        ("<style>.c1{text-decoration:line-through}</style><p class=c1>Old", "~~Old~~"),
        ("<ol><li>a<li value=5>b<li>c", "1. a\n5. b\n6. c"),
        (
            "<a href=#page-header><img alt=top></a>Text <a href=#top>Back to top</a> <a href=#top>top</a>",
            "Text top",
        ),
        ("<del><p>a<p>b</del>", "~~a~~\n\n~~b~~"),
        ("<ul><li><input type=checkbox checked>a<li><input type=checkbox>b", "- [x] a\n- [ ] b"),
        (
            '<ac:structured-macro ac:name="warning"><ac:parameter ac:name="icon">false</ac:parameter>'
            "<ac:rich-text-body><p>Hot</p></ac:rich-text-body></ac:structured-macro>",
            "Warning:\n\nHot",
        ),
        (
            "<ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>complete</ac:task-status>"
            "<ac:task-body>Paint</ac:task-body></ac:task></ac:task-list>",
            "- [x] Paint",
        ),
        (
            '<ac:link><ri:page ri:content-title="Rules"/></ac:link> by <time datetime="2024-11-01"/>.',
            "Rules by 2024-11-01.",
        ),
    ],
)
def test_a_page_reads_as_it_shows(html, markdown):
    assert text_of(html) == markdown


def test_keep_writes_link_targets_as_markdown():
    html = "<p><a href='/a b'>See <code>x</code></a> <img src=m.png alt=Map>"
    assert text_of(html, keep=["link-targets"]) == "[See `x`](/a%20b) ![Map](m.png)"


@pytest.mark.parametrize(
    ("html", "rows"),
    [
        ("<tr><th>a<th>b<th>c<tr><td>1<td hidden>x<td>3", [["a", "b", "c"], ["1", "", "3"]]),
        ("<tr><th>a<th hidden>b<th>c<tr><td>1<td hidden>x<td>3", [["a", "c"], ["1", "3"]]),
        ("<tr><th>a<th>c<tr><td>1<td hidden>x<td>3", [["a", "c"], ["1", "3"]]),
        (
            "<tr><th>a<th>b<tr><td><i class='fa fa-check'></i><td><span title=No></span>",
            [["a", "b"], ["✓", "No"]],
        ),
        (
            "<style>tr:first-child > td{font-weight:bold}</style><tr><td>a<td>b<tr><td>x<td>y",
            [["a", "b"], ["x", "y"]],
        ),
        (
            "<tr><td><td>2021<td><td>2020<td><tr><td>Dues<td>$<td>5<td>$<td>6",
            [["", "2021", "2020"], ["Dues", "$5", "$6"]],
        ),
        ("<tr style='font-weight:700'><td>a<td>b<tr><td>x<td>y", [["a", "b"], ["x", "y"]]),
        (
            "<tr><td>a<td>1<td>1<tr><td>b<td>2<td>2",
            [["", "", ""], ["a", "1", "1"], ["b", "2", "2"]],
        ),
        ("<tr><th>a<th>Unit<th>c<tr><td>x<td>$<td>1", [["a", "Unit", "c"], ["x", "$", "1"]]),
        (
            "<tr><td><td colspan=6><b>Year</b><tr><td><td colspan=3><b>2021</b><td colspan=3><b>2020</b>"
            "<tr><td>Dues<td>$<td>(5<td>)<td>$<td>6<td><tr><td>Rate<td colspan=2>7<td>%<td><td>8<td>%",
            [["", "Year 2021", "Year 2020"], ["Dues", "$(5)", "$6"], ["Rate", "7%", "8%"]],
        ),
    ],
)
def test_tables_as_people_make_them(html, rows):
    assert oracles.tables(text_of(f"<table>{html}</table>")) == [rows]


ROW = "<tr><td>x<td>1"


@pytest.mark.parametrize(
    ("rows", "caption", "bands"),
    [
        (f"<tr><td colspan=2>A{ROW * 2}<tr><td colspan=2>B{ROW}", "", {0, 3}),
        (f"<tr><td colspan=2>A<tr><th>a<th>b{ROW}<tr><td colspan=2>B{ROW}", "", {0, 2}),
        (
            f"<tr><td colspan=2>T<tr><th>a<th>b<tr><td colspan=2>A{ROW}<tr><td colspan=2>B{ROW}",
            "T",
            {0, 2},
        ),
        (f"<tr><td colspan=2>T<tr><th>a<th>b{ROW}<tr><td colspan=2>Source: us", "T", set()),
        ("<tr><th>a<th>b" + f"{ROW}<tr><td colspan=2>A note on it" * 2, "", set()),
    ],
)
def test_rows_across_a_table_are_its_title_its_bands_or_notes(rows, caption, bands):
    table = table_of(rows)
    assert (table.caption.strip(), table.bands) == (caption, bands)


def test_a_long_cell_is_whole_once_and_its_first_words_stand_in_its_other_rows():
    table = table_of(f"<tr><th>a<th>b<tr><td rowspan=0>{'word ' * 2000}end<td>0{'<tr><td>1' * 500}")
    assert table.text.count("end") == 1
    assert table.text.count("word… | 1 |") == 500
    assert len(table.text) < 60_000


def test_many_cells_that_span_many_rows_are_refused():
    with pytest.raises(InputError, match=r"limits\.span_growth"):
        table_of(f"<tr>{'<th rowspan=0>a' * 1000}{'<tr><td>1' * 1000}")


def test_one_wide_row_does_not_pad_all_the_others():
    assert len(table_of(f"<tr>{'<th>a' * 1000}{ROW * 1000}").text) < 30_000


def test_the_title_of_a_warning_is_a_label():
    html = "<div class=admonition><p class=admonition-title>Warning<p>Hot</div>"
    assert [block.is_label for block in parse_page(html, Chunker().rules).blocks] == [True, False]


HIDING = "<style>p.aside { DISPLAY: none !important }</style>"


@pytest.mark.parametrize(
    ("head", "element", "is_shown"),
    [
        (HIDING, '<p class="x aside">', False),
        ("<style>.aside{visibility:hidden}</style>", '<p class="aside">', False),
        (HIDING, '<div class="aside">', True),
        (HIDING + "<style>input:checked + p{display:block}</style>", '<p class="aside">', True),
        (HIDING + "<style>img, td > a{display:block}</style>", '<p class="aside">', False),
        (HIDING, '<p class="aside" style="display: block">', True),
        (HIDING + "<style>.open{display:block}</style>", '<p class="aside open">', True),
        (HIDING + "<style>input:checked ~ .aside{display:flex}</style>", '<p class="aside">', True),
        (
            "<style>@media print{.a{color:red} .aside{display:none}}</style>",
            '<p class="aside">',
            True,
        ),
        (HIDING.replace("<style>", '<style media="print">'), '<p class="aside">', True),
        (HIDING + '<script src="accordion.js"></script>', '<p class="aside">', True),
        (HIDING + '<link rel="stylesheet" href="more.css">', '<p class="aside">', True),
    ],
)
def test_a_class_hides_text_only_where_nothing_can_show_it_again(head, element, is_shown):
    html = f"{head}<p>Oil.</p>{element}Secret."
    result = Chunker().explain(html, "html")
    assert result.chunks[0].text == ("Oil.\n\nSecret." if is_shown else "Oil.")
    assert result.dropped.get("hidden") == (None if is_shown else len("Secret."))
    assert "Secret." in text_of(html, keep=["hidden"])


@pytest.mark.parametrize(
    "html",
    [
        '10<span style="vertical-align: super">3</span>',
        '<style>.c1{vertical-align:super}</style>10<span class="c1">3</span>',
        '<style>.c1{font-size: .6em; top: -.3em; vertical-align: baseline}</style>10<span class="c1">3</span>',
    ],
)
def test_a_style_can_make_an_exponent(html):
    assert text_of(html) == "10^3"
