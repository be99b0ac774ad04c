import pytest

from chunker import InputError
from chunker.search import Query, read_queries

GRADED = [Query("1", "café prices", qrels={"a b": 2, "c": 0}), Query("2", "unjudged")]


def test_evidence_queries(write_jsonl):
    rows = [
        {"id": 7, "query": "price", "doc": "a.md", "evidence": ["x", "y"]},
        {"query": "cost", "doc": "a.md", "evidence": "z"},
        {"query": "about", "doc": "b.md"},
    ]
    assert read_queries(write_jsonl("q.jsonl", rows)) == [
        Query("7", "price", "a.md", ("x", "y")),
        Query("2", "cost", "a.md", ("z",)),
        Query("3", "about", "b.md"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no queries"),
        ([{"doc": "a"}], "row 1 has no 'query'"),
        ([{"query": " ", "doc": "a"}], "row 1 has no 'query'"),
        ([{"_id": "1", "text": "price"}], "row 1 has no 'doc'.*qrels"),
        ([{"query": "q", "doc": "a", "evidence": [1]}], "not a list of strings"),
    ],
)
def test_bad_queries_are_refused(write_jsonl, rows, message):
    with pytest.raises(InputError, match=message):
        read_queries(write_jsonl("q.jsonl", rows))


def test_a_beir_folder(tmp_path, write_jsonl):
    write_jsonl("queries.jsonl", [{"_id": query.id, "text": query.text} for query in GRADED])
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\n1\ta b\t2\n1\tc\t0\n")
    assert read_queries(tmp_path) == GRADED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "topics",
    [
        "1\tcafé prices\n\n2\tunjudged",
        '"1","café prices"\n,\n2,unjudged',
        "1 café prices\n2 unjudged",
        "<top>\n<num> Number: 1\n<title> café\nprices\n<desc> More.\n</top>\n"
        "<top><num>2</num><title>unjudged</title></top>",
    ],
)
def test_trec_files_however_they_are_saved(tmp_path, topics, encoding, newline):
    (tmp_path / "topics").write_text(topics, encoding, newline=newline)
    (tmp_path / "qrels").write_text("1\t0\ta b\t2\n\n1 0  c 0\n9 Q0 c 1", encoding, newline=newline)
    only_judged = Query("9", "", qrels={"c": 1})
    assert read_queries(tmp_path / "topics", tmp_path / "qrels") == [*GRADED, only_judged]


@pytest.mark.parametrize(
    ("qrels", "message"),
    [("", "no judgments"), ("1 a NaN\n1 b 1", "line 1"), ("1 0 7 1\n1 0 8", "line 2")],
)
def test_bad_qrels_are_refused(tmp_path, qrels, message):
    (tmp_path / "topics").write_text("1\tprice")
    (tmp_path / "qrels").write_text(qrels)
    with pytest.raises(InputError, match=message):
        read_queries(tmp_path / "topics", tmp_path / "qrels")
