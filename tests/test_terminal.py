import sys
import unicodedata

from chunker.terminal import printable


def test_no_control_code_survives_but_tab():
    shown = printable("".join(map(chr, range(sys.maxunicode + 1))))
    assert [c for c in shown if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")] == ["\t"]


def test_codes_are_spelled_out_and_text_is_kept():
    assert printable("\x1b[2J\u202ea\r\n") == r"\x1b[2J\u202ea\r\n"
    assert printable("価格 é 👩‍💻 C:\\docs") == "価格 é 👩‍💻 C:\\docs"
