import io
import shutil
import struct
import subprocess

import docx as python_docx
import olefile
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from chunker import Chunker, InputError, chunk
from tests.read.office.files import docx, markdown, paragraph, saved, table, workbook, zipped

ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix.replace("draw", "drawing")}:1.0"'
    for prefix in ("office", "style", "text", "table", "draw", "presentation")
)


def opendocument(kind, body, styles=""):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {"content.xml": f"<office:document-content {ODF}>{content}</office:document-content>"}
    )


def frame(text, kind="outline"):
    return f'<draw:frame presentation:class="{kind}"><text:p>{text}</text:p></draw:frame>'


def book(**others):
    items = '<item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/><item id="n" href="n.xhtml" properties="nav"/>'
    spine = "".join(f'<itemref idref="{id}"/>' for id in "nba")
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": f"<package>{items}{spine}</package>",
        "text/n.xhtml": "<p>Contents</p>",
        "text/a.xhtml": "<h1>Two</h1><p>End.</p>",
        "text/b c.xhtml": "<h1>One</h1><p>Start.</p>",
    }
    return zipped(parts | {f"META-INF/{name}.xml": xml for name, xml in others.items()})


def edited_doc(data, edit):
    """A DOC file after `edit` has changed its two streams in place."""
    file = io.BytesIO(data)
    with olefile.OleFileIO(file, write_mode=True) as storage:
        streams = {
            name: bytearray(storage.openstream(name).read()) for name in ("WordDocument", "1Table")
        }
        edit(*streams.values())
        for name, stream in streams.items():
            storage.write_stream(name, bytes(stream))
        return file.getvalue()


def fast_saved(data, modifier, listed):
    """A DOC file of one piece, split so that a fast save has formatted its first six characters.

    A stream cannot grow, so the new pieces take the place of the list of fonts.
    """

    def edit(stream, table):
        (at,) = struct.unpack_from("<I", stream, 0x1A2)
        end, place = struct.unpack_from("<9xI2xI", table, at)
        pieces = struct.pack("<3I2xIH2xIH", 0, 6, end, place, modifier, place + 12, 0)
        new = (
            struct.pack("<BH", 1, len(listed))
            + listed
            + struct.pack("<BI", 2, len(pieces))
            + pieces
        )
        (fonts,) = struct.unpack_from("<I", stream, 0x112)
        table[fonts : fonts + len(new)] = new
        struct.pack_into("<II", stream, 0x112, fonts, 0)
        struct.pack_into("<II", stream, 0x1A2, fonts, len(new))

    return edited_doc(data, edit)


def test_odt_leaves_out_what_is_not_shown():
    styles = (
        '<style:style style:name="T"><style:text-properties text:display="none"/></style:style>'
    )
    unseen = '<text:span text:style-name="T">secret</text:span><office:annotation><text:p>Why?</text:p></office:annotation>'
    contents = "<text:table-of-content><text:p>Gates 1</text:p></text:table-of-content>"
    body = f'{contents}<text:h text:outline-level="1">Gates</text:h><text:p>Oil<text:s/>them.{unseen}</text:p>'
    result = Chunker().explain(opendocument("text", body, styles), "odt")
    assert result.chunks[0].text == "# Gates\n\nOil them."
    assert result.dropped == {"hidden": 6, "comments": 4, "table-of-contents": 7}


def test_ods_repeats_cells_but_not_the_empty_rest_of_a_sheet():
    cell = '<table:table-cell table:number-columns-repeated="{}"><text:p>{}</text:p></table:table-cell>'.format
    rows = [
        ("", cell(1, "Low") + cell(1, "High")),
        ("", cell(2, "4.5%") + cell(16000, "")),
        ('table:visibility="collapse"', cell(2, "secret")),
        ('table:number-rows-repeated="1000000"', cell(16000, "")),
    ]
    body = "".join(
        f"<table:table-row {attributes}>{cells}</table:table-row>" for attributes, cells in rows
    )
    data = opendocument("spreadsheet", f'<table:table table:name="Rates">{body}</table:table>')
    assert markdown(data, "ods") == f"## Rates\n\n{table('Low | High', '4.5% | 4.5%')}"
    with pytest.raises(InputError, match="table_cells"):
        chunk(
            opendocument(
                "spreadsheet",
                f"<table:table><table:table-row {rows[3][0]}>{cell(99, 1)}</table:table-row></table:table>",
            ),
            "ods",
        )


def test_odp_has_pages_and_notes():
    styles = '<style:style style:name="H"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
    notes = f"<presentation:notes>{frame('Smile.')}</presentation:notes>"
    body = f'<draw:page draw:style-name="H">{frame("Secret")}</draw:page><draw:page>{frame("Oil.")}{frame("Gates", "title")}{notes}</draw:page>'
    (only,) = chunk(opendocument("presentation", body, styles), "odp")
    assert (only.text, only.start_page) == ("## Gates\n\nOil.\n\nNotes: Smile.", 2)


def test_rtf_leaves_out_what_is_not_shown():
    data = rb"{\rtf1\ansi Pay {\deleted ten}six\v  secr\'e9t\v0  now.\par}"
    result = Chunker().explain(data, "rtf")
    assert result.chunks[0].text == "Pay six now."
    assert result.dropped == {"tracked-deletions": 3, "hidden": 7}


RTF_STYLES = (
    rb"{\stylesheet{\s1\sbasedon2 Subnote;}{\s2\v Note;}{\s3\sbasedon2\v0 Shown;}"
    rb"{\*\cs4\additive\v Aside;}{\s5\sbasedon5 Circle;}}"
)


@pytest.mark.parametrize(
    "body",
    [
        rb"\pard\s2 secret\par\pard Oil",
        rb"\pard\s1 secret\par\pard\s3 Oil",
        rb"\pard\s2\plain secret\par\pard\s5 Oil",
        rb"{\cs4 secret}Oil",
        rb"\cs4 secret\plain Oil",
        rb"\pard\s2 secret{\v0 Oil}",
        rb"\pard\s2 secret{\cs4 Oil}",
        rb"Oil{\cs4\chftn{\footnote\pard\plain secret}}",
        rb"Oil{\v\chftn{\*\footnote\pard\plain secret}}",
        rb"Oil{\shp{\*\shpinst{\shptxt\pard\s2 secret\par}}}",
    ],
)
def test_rtf_leaves_out_what_a_style_hides(body):
    data = rb"{\rtf1\ansi" + RTF_STYLES + body + rb"\par}"
    result = Chunker().explain(data, "rtf")
    assert (result.chunks[0].text, result.dropped) == ("Oil", {"hidden": 6})
    assert "secret" in markdown(data, "rtf", keep=["hidden"])


def test_epub_applies_its_own_style_sheets():
    page = '<html><head><link rel="stylesheet" href="a.css"/></head><body><p>Oil.</p><p class="key">Secret.</p></body></html>'
    contents = '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>'
    container = '<container><rootfile full-path="content.opf"/></container>'
    parts = {"META-INF/container.xml": container, "content.opf": contents, "a.xhtml": page}
    assert markdown(zipped({**parts, "a.css": ".key { display: none }"}), "epub") == "Oil."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (rb"10{\super 3} l", "10^3 l"),
        (rb"cm\super\u8722?1\nosupersub  here", "cm^−1 here"),
        (rb"10{\super 1}{\super 2} l", "10^12 l"),
        (rb"{\stylesheet{\*\cs7\additive\super Power;}}10{\cs7 3} l", "10^3 l"),
        (rb"1{\super st} and H{\sub 2}O", "1st and H2O"),
    ],
)
def test_rtf_marks_its_exponents(source, expected):
    assert markdown(rb"{\rtf1 " + source + rb"\par}", "rtf") == expected


def test_epub_follows_its_spine():
    assert markdown(book(), "epub") == "# One\n\nStart.\n\n# Two\n\nEnd."
    with pytest.raises(InputError, match="DRM"):
        chunk(
            book(encryption='<encryption><CipherReference URI="text/b%20c.xhtml"/></encryption>'),
            "epub",
        )


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (docx(paragraph("Oil")), "doc"),
        (rb"{\rtf1 Oil\par}", "doc"),
        (workbook([["Oil"]]), "xls"),
        (b"<html><table><tr><td>Oil</td></tr></table></html>", "xls"),
    ],
    ids=["docx", "rtf", "xlsx", "html"],
)
def test_an_old_extension_on_another_format(data, format):
    assert chunk(data, format)[0].text.endswith("Oil")


@pytest.mark.integration
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice writes the binary formats")
class TestBinaryFormats:
    @pytest.fixture
    def convert(self, tmp_path):
        def convert(data, source, target):
            (tmp_path / f"file.{source}").write_bytes(data)
            profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", target, f"file.{source}"]
            subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
            return (tmp_path / f"file.{target}").read_bytes()

        return convert

    def test_doc(self, convert):
        document = python_docx.Document()
        document.add_heading("Gates", 1)
        document.add_paragraph("Oil them.").add_run("secret").font.hidden = True
        data = convert(saved(document), "docx", "doc")
        assert markdown(data, "doc") == "# Gates\n\nOil them."
        assert "secret" in markdown(data, "doc", keep=["hidden"])

    @pytest.mark.parametrize("format", ["doc", "rtf"])
    def test_what_a_style_hides(self, convert, format):
        document = python_docx.Document()
        for name, kind, base, is_hidden in [
            ("Note", WD_STYLE_TYPE.PARAGRAPH, None, True),
            ("Subnote", WD_STYLE_TYPE.PARAGRAPH, "Note", None),
            ("Shown", WD_STYLE_TYPE.PARAGRAPH, "Note", False),
            ("Aside", WD_STYLE_TYPE.CHARACTER, None, True),
            ("Subaside", WD_STYLE_TYPE.CHARACTER, "Aside", None),
        ]:
            style = document.styles.add_style(name, kind)
            style.font.hidden, style.base_style = is_hidden, base and document.styles[base]
        document.add_paragraph("secret", "Subnote")
        document.add_paragraph("One", "Shown")
        document.add_paragraph("Two").add_run("secret", "Subaside")
        document.add_paragraph("secret", "Note").add_run("Three").font.hidden = False
        document.add_paragraph().add_run("Four", "Aside").font.hidden = False
        data = convert(saved(document), "docx", format)
        assert markdown(data, format) == "One\n\nTwo\n\nThree\n\nFour"
        assert markdown(data, format, keep=["hidden"]).count("secret") == 3

    @pytest.mark.parametrize(
        ("modifier", "listed", "rule"),
        [
            (0x0100 | 0x5C << 1, b"", "hidden"),
            (0x0100 | 0x41 << 1, b"", "tracked-deletions"),
            (1, b"\x3c\x08\x01", "hidden"),
            (1, b"\x00\x08\x01", "tracked-deletions"),
        ],
    )
    def test_what_a_fast_save_hides(self, convert, modifier, listed, rule):
        data = fast_saved(convert(rb"{\rtf1 secretOil them.\par}", "rtf", "doc"), modifier, listed)
        result = Chunker().explain(data, "doc")
        assert [each.text for each in result.chunks] == ["Oil them."]
        assert result.dropped == {rule: 6}

    def test_doc_with_a_table_style_that_hides_is_refused(self, convert):
        document = python_docx.Document()
        document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
        document.add_paragraph("Oil them.").add_run(" ", "Aside")

        def make_table_style(stream, table):  # LibreOffice writes no table styles to DOC
            kind_at = table.index("Aside".encode("utf-16-le")) - 10
            table[kind_at] = table[kind_at] & 0xF0 | 3

        data = edited_doc(convert(saved(document), "docx", "doc"), make_table_style)
        with pytest.raises(InputError, match="a table style in it hides text"):
            markdown(data, "doc")
        assert markdown(data, "doc", keep=["hidden"]) == "Oil them."

    def test_a_note_in_doc_goes_with_its_mark(self, convert):
        note = rb"{\chftn{\footnote %s\pard\plain %s}}"
        hidden = note % (b"", b"secret") + note % (rb"\ftnalt", b"secret")
        source = rb"{\rtf1 Oil{\v now%s} them.%s\par}" % (hidden, note % (b"", b"Weekly."))
        data = convert(source, "rtf", "doc")
        assert markdown(data, "doc") == "Oil them.[^1]\n\n[^1]: Weekly."
        assert markdown(data, "doc", keep=["hidden"]).count("secret") == 2

    def test_xls(self, convert):
        def edit(sheet):
            sheet["B2"].number_format = "0.0%"
            sheet.row_dimensions[3].hidden = True

        data = workbook([["Toll", "Rate"], ["Boat", 0.045], ["Secret", 1]], edit=edit)
        expected = f"## Sheet\n\n{table('Toll | Rate', 'Boat | 4.5%')}"
        assert markdown(convert(data, "xlsx", "xls"), "xls") == expected

    def test_ppt(self, convert):
        styles = '<style:style style:name="H" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
        box = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>".format
        pages = f'<draw:page draw:style-name="H">{box("Secret")}</draw:page><draw:page>{box("Oil.")}</draw:page>'
        kind = 'office:mimetype="application/vnd.oasis.opendocument.presentation"'
        flat = f'<?xml version="1.0"?><office:document {ODF} {kind}><office:automatic-styles>{styles}</office:automatic-styles><office:body><office:presentation>{pages}</office:presentation></office:body></office:document>'
        (only,) = chunk(convert(flat.encode(), "fodp", "ppt"), "ppt")
        assert (only.text, only.start_page) == ("## Slide 2\n\nOil.", 2)

    def test_ppt_numbers_its_lists_and_marks_its_exponents(self, convert):
        level = '<text:list-style style:name="{}"><text:list-level-style-number text:level="1" style:num-format="{}" style:num-suffix="{}"/></text:list-style>'.format
        styles = level("A", "1", ".") + level("B", "a", ")")
        styles += '<style:style style:name="Up" style:family="text"><style:text-properties style:text-position="33% 58%"/></style:style>'

        def items(style, *texts):
            inside = "".join(
                f"<text:list-item><text:p>{text}</text:p></text:list-item>" for text in texts
            )
            return f'<text:list text:style-name="{style}">{inside}</text:list>'

        text = (
            items("A", "Drain", 'Pump 10<text:span text:style-name="Up">3</text:span> l')
            + "<text:p>Then</text:p>"
            + items("B", "Oil", "Lift")
        )
        page = (
            f"<draw:page><draw:frame><draw:text-box>{text}</draw:text-box></draw:frame></draw:page>"
        )
        kind = 'office:mimetype="application/vnd.oasis.opendocument.presentation"'
        flat = f'<?xml version="1.0"?><office:document {ODF} {kind}><office:automatic-styles>{styles}</office:automatic-styles><office:body><office:presentation>{page}</office:presentation></office:body></office:document>'
        expected = "## Slide 1\n\n1. Drain\n2. Pump 10^3 l\n\nThen\n\na) Oil\nb) Lift"
        assert markdown(convert(flat.encode(), "fodp", "ppt"), "ppt") == expected

    @pytest.mark.parametrize("format", ["doc", "rtf", "odt", "epub", "pdf"])
    def test_a_raised_or_struck_number_does_not_fuse_in_a_document(self, convert, format):
        document = python_docx.Document()
        line = document.add_paragraph("Pump 10")
        line.add_run("3").font.superscript = True
        line.add_run(" l at ^|` for ")
        line.add_run("100").font.strike = True
        line.add_run(" 80 euros")
        text = markdown(convert(saved(document), "docx", format), format)
        assert text.endswith("Pump 10^3 l at ^|` for ~~100~~ 80 euros")

    @pytest.mark.parametrize("format", ["xls", "ods"])
    def test_a_raised_or_struck_number_does_not_fuse_in_a_cell(self, convert, format):
        def edit(sheet):
            up, out = InlineFont(vertAlign="superscript"), InlineFont(strike=True)
            sheet["B2"] = CellRichText("10", TextBlock(up, "3"), " l ", TextBlock(out, "100"), "80")
            sheet["B3"].font = openpyxl.styles.Font(strike=True)

        data = workbook([["What", "Much"], ["Pump", ""], ["Oil", "5 l"]], edit=edit)
        rows = table("What | Much", "Pump | 10^3 l ~~100~~80", "Oil | ~~5 l~~")
        assert markdown(convert(data, "xlsx", format), format) == f"## Sheet\n\n{rows}"

    def test_a_doc_that_claims_billions_of_lists_is_refused(self, convert):
        def claim(stream, table):
            struct.pack_into("<II", stream, 0x2EA, len(table) - 4, 4)
            table[-4:] = b"\xff" * 4

        data = edited_doc(convert(saved(python_docx.Document()), "docx", "doc"), claim)
        with pytest.raises(InputError, match="more lists than it holds"):
            chunk(data, "doc")

    def test_an_xls_whose_sectors_form_a_circle_is_refused(self, convert):
        data = bytearray(convert(workbook([["Oil"]]), "xlsx", "xls"))
        with olefile.OleFileIO(io.BytesIO(data)) as storage:
            assert storage.get_size("Workbook") < storage.minisectorcutoff
            chain = (storage.first_mini_fat_sector + 1) * storage.sectorsize
        struct.pack_into("<II", data, chain, 1, 0)
        with pytest.raises(InputError, match="damaged"):
            chunk(bytes(data), "xls")

    def test_a_style_raises_an_exponent_in_a_doc(self, convert):
        document = python_docx.Document()
        document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
        document.add_paragraph("Pump 10").add_run("3", "Power")
        assert markdown(convert(saved(document), "docx", "doc"), "doc") == "Pump 10^3"

    def test_a_narrow_doc_that_uses_all_of_ascii_keeps_its_exponent_or_is_refused(self, convert):
        def in_language(language):
            def narrow(stream, table):
                """Each character keeps its two bytes, of which the zero is now one that shows nothing."""
                (at,) = struct.unpack_from("<I", stream, 0x1A2)
                length, _, start = struct.unpack_from("<IHI", table, at + 9)
                struct.pack_into("<IHI", table, at + 9, 2 * length, 0, 2 * start | 1 << 30)
                struct.pack_into("<I", stream, 0x4C, 2 * length)
                struct.pack_into("<H", stream, 6, language)
                written = stream[start : start + 2 * length]
                stream[start : start + 2 * length] = written.replace(b"3\0", b"31").replace(
                    b"\0", b"\x1f"
                )

            return edited_doc(data, narrow)

        document = python_docx.Document()
        document.add_paragraph("".join(map(chr, range(ord("!"), ord("~") + 1))))
        document.add_paragraph("Pump 10").add_run("3").font.superscript = True
        data = convert(saved(document), "docx", "doc")
        assert markdown(in_language(0x409), "doc").endswith("Pump 10^31")
        with pytest.raises(InputError, match="exponents"):
            chunk(in_language(0x419), "doc")
