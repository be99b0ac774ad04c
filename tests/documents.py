"""Generated documents whose structure is known. Each word occurs once, so it can be traced."""

import itertools
import re
from dataclasses import dataclass

from hypothesis import strategies as st

WORD = re.compile(r"w\d+x")
_TAILS = ["", "", "", " the", " unbelievable", ",", " 水库", " é", " 👩‍👩‍👧", " (a)", " 3.5"]


@dataclass
class Heading:
    level: int
    title: str

    def markdown(self):
        return f"{'#' * self.level} {self.title}"

    def html(self):
        return f"<h{self.level}>{self.title}</h{self.level}>"


@dataclass
class Paragraph:
    text: str

    def markdown(self):
        return self.text

    def html(self):
        return f"<p>{self.text}</p>"


@dataclass
class Items:
    items: list

    def markdown(self):
        return "\n".join(f"- {item}" for item in self.items)

    def html(self):
        return "<ul>{}</ul>".format("\n".join(f"<li>{item}" for item in self.items))


@dataclass
class Table:
    header: list
    rows: list

    def markdown(self):
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def html(self):
        rows = [("th", self.header), *(("td", row) for row in self.rows)]
        lines = ("<tr>" + "".join(f"<{tag}>{cell}" for cell in row) for tag, row in rows)
        return "<table>{}</table>".format("\n".join(lines))

    def csv(self):
        return "\n".join(";".join(row) for row in [self.header, *self.rows])


@dataclass
class Code:
    lines: list

    def markdown(self):
        return "```python\n{}\n```".format("\n".join(self.lines))

    def html(self):
        return '<pre><code class="language-python">{}</code></pre>'.format("\n".join(self.lines))


class _Writer:
    def __init__(self, random):
        self.random = random
        self.numbers = itertools.count()

    def size(self, usual, rare):
        return self.random.randint(1, rare if self.random.random() < 0.1 else usual)

    def words(self, usual, rare):
        count = self.size(usual, rare)
        return " ".join(f"w{next(self.numbers)}x{self.random.choice(_TAILS)}" for _ in range(count))

    def heading(self):
        return Heading(self.random.randint(1, 4), self.words(2, 8))

    def paragraph(self):
        ends = [". ", ".\n", "。", "? "]
        sentences = (self.words(6, 60) + self.random.choice(ends) for _ in range(self.size(4, 20)))
        return Paragraph("".join(sentences).strip())

    def items(self):
        return Items([self.words(4, 20) for _ in range(self.size(4, 20))])

    def table(self):
        width = self.size(2, 9) + 1
        row = lambda rare: [self.words(1, rare) for _ in range(width)]  # noqa: E731
        return Table(row(2), [row(self.random.choice([2, 2, 30])) for _ in range(self.size(6, 40))])

    def code(self):
        lines = [
            "    " * self.random.randint(0, 2) + self.words(3, 25) for _ in range(self.size(8, 60))
        ]
        return Code(
            [line + "\n" * (self.random.random() < 0.1) for line in lines] + [self.words(1, 1)]
        )


@st.composite
def documents(draw):
    """A format, its source text, and the blocks in it."""
    format = draw(st.sampled_from(["markdown", "markdown", "html", "html", "text", "csv"]))
    writer = _Writer(draw(st.randoms(use_true_random=True)))
    if format == "csv":
        table = writer.table()
        return format, table.csv(), [table]
    kinds = (
        ["paragraph"] if format == "text" else ["heading", "paragraph", "items", "table", "code"]
    )
    blocks = [
        getattr(writer, kind)() for kind in draw(st.lists(st.sampled_from(kinds), max_size=12))
    ]
    parts = [block.html() if format == "html" else block.markdown() for block in blocks]
    return format, "\n\n".join(parts).replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), blocks
