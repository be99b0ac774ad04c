import datetime
import decimal
import gzip
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.batch.support import jsonl, rows, sources, split

RECORDS = [
    {"key": 1, "body": "<h1>One</h1><p>First.</p>", "kind": "HTML", "team": "a", "pay": 9},
    {"key": 2, "body": "# Two\n\nSecond.", "kind": None, "team": None, "pay": 8},
]
FLAGS = "--id-column key --text-column body --format-column kind --metadata-column team"


@pytest.mark.parametrize("name", ["in.jsonl", "in.jsonl.gz", "parts/0.parquet", "parts", "-"])
def test_only_the_named_columns_are_used(name):
    Path("in.jsonl").write_text(jsonl(*RECORDS))
    Path("in.jsonl.gz").write_bytes(gzip.compress(jsonl(*RECORDS).encode()))
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    pq.write_table(pa.Table.from_pylist(RECORDS), "parts/0.parquet")
    result = split(f"{name} {FLAGS} --source-prefix db/", jsonl(*RECORDS))
    assert [(row["source"], row["text"], row["metadata"]) for row in rows(result)] == [
        ("db/1", "# One\n\nFirst.", {"team": "a"}),
        ("db/2", "# Two\n\nSecond.", {"team": None}),
    ]


def test_an_id_that_looks_like_a_file_name_does_not_choose_the_format():
    Path("in.jsonl").write_text(jsonl({"id": "a.docx", "text": "# Extracted\n\nText."}))
    assert rows(split("in.jsonl"))[0]["heading_path"] == ["Extracted"]


def test_parquet_values_become_json_values():
    row = {
        "id": "a",
        "text": b"Text.",
        "day": datetime.date(2026, 1, 2),
        "n": decimal.Decimal("1.5"),
    }
    pq.write_table(pa.Table.from_pylist([row]), "in.parquet")
    (chunk,) = rows(split("in.parquet --metadata-column day --metadata-column n"))
    assert chunk["metadata"] == {"day": "2026-01-02", "n": "1.5"}
    assert (
        "no column 'body', only id, text" in split("in.parquet --text-column body", status=1).stderr
    )


def test_two_records_with_one_id_stop_the_run():
    Path("a.jsonl").write_text(jsonl({"id": 7, "text": "One."}))
    Path("b.jsonl").write_text(jsonl({"id": 8, "text": "Two."}, {"id": "7", "text": "Three."}))
    result = split("a.jsonl b.jsonl -o out.jsonl", status=1)
    assert "b.jsonl, line 2: an earlier record also has the id '7'" in result.stderr
    assert not Path("out.jsonl").exists()


def test_bad_records_get_a_line_each_and_the_others_are_chunked():
    lines = "{broken\n[1]\n" + jsonl(
        {"text": "No id."},
        {"id": "null", "text": None},
        {"id": "pdf", "text": "Text.", "format": "pdf"},
        {"id": "good", "text": "Text."},
    )
    result = split("- --format-column format", lines, status=1)
    assert sources(result) == ["good"]
    assert [line.partition(":")[0] for line in result.stderr.splitlines()[:5]] == [
        *(f"stdin, line {number}" for number in (1, 2, 3)),
        "null",
        "pdf",
    ]
