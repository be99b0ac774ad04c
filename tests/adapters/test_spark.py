import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chunker import Chunker, InputError
from chunker.adapters.arrow import SCHEMA, chunk_batch
from chunker.adapters.spark import chunk_dataframe
from chunker.batch import Columns
from tests.batch.support import page, split

COLUMNS = Columns(text="doc.text", format="kind", metadata=["team"])
FLAGS = "--text-column doc.text --format-column kind --metadata-column team --max-tokens 99"
DOCUMENTS = pa.table(
    {
        "id": range(300),
        "doc.text": [None, "", "<h1 id=a>A</h1><p>Text.</p>", *(page(n, 1) for n in range(297))],
        "kind": [None, None, "html", "pdf", *["markdown"] * 296],
        "team": ["search"] * 300,
        "private": ["secret"] * 300,
    }
)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The documents as a file, and what one process makes of them."""
    folder = tmp_path_factory.mktemp("spark")
    pq.write_table(DOCUMENTS, folder / "in.parquet")
    split(f"{folder}/in.parquet -o {folder}/out.parquet -j 1 {FLAGS}", status=1)
    return str(folder / "in.parquet"), pq.read_table(folder / "out.parquet").to_pylist()


def check(rows, expected):
    rows.sort(key=lambda row: (int(row["source"]), row["index"]))
    errors = [row.pop("error") for row in rows]
    assert [row for row, error in zip(rows, errors, strict=True) if not error] == expected
    assert [row["source"] for row, error in zip(rows, errors, strict=True) if error] == ["0", "3"]


@pytest.mark.parametrize("batch", [DOCUMENTS, DOCUMENTS.to_batches()[0]], ids=["table", "batch"])
def test_the_arrow_function_equals_the_command(stored, batch):
    chunks = chunk_batch(batch, Chunker(99), COLUMNS)
    assert type(chunks) is type(batch)
    assert chunks.schema == chunk_batch(batch.slice(0, 0), columns=COLUMNS).schema == SCHEMA
    check(chunks.to_pylist(), stored[1])


def test_spark_equals_the_command(spark, stored):
    path, expected = stored
    chunks = chunk_dataframe(spark.read.parquet(path), Chunker(99), COLUMNS)
    check([row.asDict(recursive=True) for row in chunks.collect()], expected)


def test_an_id_that_repeats_across_partitions_is_refused(spark, stored):
    documents = spark.read.parquet(stored[0])
    with pytest.raises(InputError, match="2 records have the id 7"):
        chunk_dataframe(documents.union(documents.where("id = 7")), columns=COLUMNS)
