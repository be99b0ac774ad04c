"""Documents far outside ordinary use. Each takes a scale, where 1 is the size in its name."""


def _rows(count, pattern):
    return "".join(pattern.format(i) for i in range(int(count)))


def _words(count):
    return _rows(count, "word{} ")


EXTREMES = {
    "Markdown table of 50,000 rows": lambda s: ("markdown", "| a | b |\n|---|---|\n" + _rows(5e4 * s, "| key{0} | {0} |\n")),
    "HTML table of 50,000 rows": lambda s: ("html", "<table><tr><th>a<th>b" + _rows(5e4 * s, "<tr><td>key{0}<td>{0}\n")),
    "CSV of 50,000 rows": lambda s: ("csv", "a,b\n" + _rows(5e4 * s, "key{0},{0}\n")),
    "line of 2 MB": lambda s: ("markdown", _words(2e5 * s)),
    "1 MB of one character": lambda s: ("markdown", "a" * int(1e6 * s)),
    "1 MB of spaces": lambda s: ("markdown", "a" + " " * int(1e6 * s) + "b"),
    "1 MB of unspaced Chinese": lambda s: ("text", "水库管理员" * int(7e4 * s)),
    "1 MB of flags": lambda s: ("text", "🇳🇴" * int(125e3 * s)),
    "1 MB of full stops": lambda s: ("text", "。" * int(33e4 * s)),
    "20,000 quotes with lazy lines": lambda s: ("markdown", _rows(2e4 * s, "> # word{0}\nlazy{0}\n")),
    "fence of 5 MB": lambda s: ("markdown", "```c\n" + _rows(2e5 * s, "    int value{} = 0;\n") + "```"),
    "list 2,000 deep": lambda s: ("markdown", "".join(f"{'  ' * i}- word{i}\n" for i in range(int(2e3 * s**0.5)))),
    "HTML list 2,000 deep": lambda s: ("html", _rows(2e3 * s, "<ul><li>word{}")),
    "divs 2,000 deep": lambda s: ("html", _rows(2e3 * s, "<div>word{}")),
    "definitions 2,000 deep": lambda s: ("html", _rows(2e3 * s, "<dl><dt>term{0}<dd>word{0}")),
    "tables 2,000 deep": lambda s: ("html", _rows(2e3 * s, "<table><tr><td>word{}")),
    "20,000 headings in a row": lambda s: ("markdown", _rows(2e4 * s, "## word{}\n") + "text"),
    "20,000 HTML headings in a row": lambda s: ("html", "<div>" + _rows(2e4 * s, "<h2>word{}</h2>") + "text"),
    "table 2,000 columns wide": lambda s: (
        "markdown",
        _rows(2e3 * s, "| name{} ") + "|\n" + "|-" * int(2e3 * s) + "|\n" + (_rows(2e3 * s, "| {} ") + "|\n") * 20,
    ),
    "cell of 100,000 words": lambda s: ("markdown", f"| a | b |\n|-|-|\n| key | {_words(1e5 * s)} |"),
    "heading of 100,000 words": lambda s: ("markdown", f"# {_words(1e5 * s)}\n\ntext"),
}  # fmt: skip
