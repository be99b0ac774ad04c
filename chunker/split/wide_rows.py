"""A row too wide for one chunk becomes several narrow tables, each led by the row's first cell."""

from collections.abc import Iterator

from chunker import gfm
from chunker.split.prose import Part, pack, take_apart
from chunker.tokens import Count


class Narrower:
    """Cuts the rows of one table between cells, into texts of at most `room` tokens."""

    def __init__(self, header: str, target: int, count: Count) -> None:
        self.names = gfm.cells(header.partition("\n")[0])
        self.target = target
        self.count = count
        rule, self.frame = count([" --- |", "|\n|\n|\n\n"])
        self.name_sizes = [size + rule for size in count([f" {name} |" for name in self.names])]
        self.named = False

    def parts(self, row: str, room: int) -> Iterator[str]:
        """An empty `row` stands for a table that is all header."""
        values = gfm.cells(row)
        values += [""] * (len(self.names) - len(values))
        sizes = self.count([f" {value} |" for value in values])
        sizes = [name + value for name, value in zip(self.name_sizes, sizes, strict=True)]
        # A first cell that would crowd out the others is not repeated.
        key = [0] if len(values) > 1 and self.frame + sizes[0] <= room // 2 else []
        fixed = self.frame + sum(sizes[: len(key)])
        # Empty cells say nothing, so only the first wide row spends chunks on their names.
        columns = [i for i in range(len(key), len(values)) if values[i] or not self.named]
        self.named = True

        group: list[int] = []
        used = fixed
        for column in columns:
            if group and used + sizes[column] > min(room, self.target):
                yield self._table(key + group, values)
                group, used = [], fixed
            if fixed + sizes[column] > room:
                yield from self._long_cell(key, column, values, room - fixed)
            else:
                group.append(column)
                used += sizes[column]
        if group or (key and not columns):
            yield self._table(key + group, values)

    def _long_cell(
        self, key: list[int], column: int, values: list[str], room: int
    ) -> Iterator[str]:
        name, value = self.names[column], values[column]
        if self.name_sizes[column] > room * 2 // 3:  # no table fits: the words go on as prose
            texts = [f"{self.names[i]}: {values[i]}" for i in key] + [f"{name}: {value}"]
            for text in self._slices("\n".join(texts), room):
                yield f"{text}\n\n"
            return
        for text in self._slices(value, room - self.name_sizes[column] - 2):
            yield self._table([*key, column], [*values[:column], text])

    def _slices(self, text: str, room: int) -> Iterator[str]:
        room = max(room - 2, 1)  # a slice loses its leading space, which can cost tokens
        whole = Part(text, self.count([text])[0], 0, "")
        parts = take_apart(whole, 0, room, self.count)
        return map(str.strip, pack(parts, min(room, self.target)))

    def _table(self, columns: list[int], values: list[str]) -> str:
        cells = [values[i] for i in columns]
        row = gfm.row(cells) if any(cells) else ""
        return f"{gfm.header([self.names[i] for i in columns])}{row}\n"
