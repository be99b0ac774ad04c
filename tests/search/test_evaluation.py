from dataclasses import replace

import pytest

from chunker import InputError
from chunker.search import BM25, Query, evaluate

CHUNKS = [
    {"id": "1", "source": "site/pets/cats.md", "text": "Cats purr."},
    {"id": "2", "source": "site/pets/cats.md", "text": "| Cats | sleep |"},
    {"id": "3", "source": "site/pets/index.md", "text": "Pets."},
    {"id": "4", "source": "site/index.md", "text": "Home."},
]


def test_long_chunks_are_seen_to_lose_and_a_low_b_mends_it(biased):
    run = evaluate(*biased).after
    assert (run.metrics["recall@1"], run.metrics["mrr"]) == (0, 0.5)
    assert run.length_bias.spearman_rho == pytest.approx(1)
    assert (run.length_bias.retrieved_percentile, run.length_bias.gold_percentile) == (50, 75)
    assert (list(run.by_kind), list(run.by_length)) == (["table"], ["long"])
    assert evaluate(*biased, bm25=BM25(b=0.2)).after.metrics["recall@1"] == 1


def test_two_chunkings_are_compared_on_the_same_labels(biased):
    before, queries = biased
    pairs = zip(before[::2], before[1::2], strict=True)
    after = [head | {"text": f"{head['text']}\n\n{table['text']}"} for head, table in pairs]
    mrr = evaluate(after, queries, before=before).comparison["mrr"]
    assert (mrr.before, mrr.after, mrr.low, mrr.high) == (0.5, 1, 0.5, 0.5)


def test_labels_that_match_nothing_are_misses_and_are_named():
    queries = [
        Query("half", "purr", "site/pets/cats.md", ("Cats purr", "Dogs bark")),
        Query("moved", "purr", "dogs.md", ("Cats purr",)),
        Query("ambiguous", "pets", "index.md", ("Pets",)),
        Query("graded", "purr", qrels={"1": 1, "9": 1}),
        Query("textless", "", qrels={"1": 1}),
    ]
    run = evaluate(CHUNKS, queries).after
    assert [each.metrics["recall@50"] for each in run.per_query] == [0.5, 0, 0, 0.5]
    assert [each.query for each in run.unmatched] == [query.id for query in queries]
    assert [each.label for each in run.unmatched] == ["Dogs bark", "Cats purr", "Pets", "9", "1"]


def test_labels_for_another_corpus_are_refused():
    with pytest.raises(InputError, match=r"no label matches.*there is no source dogs\.md"):
        evaluate(CHUNKS, [Query("q", "bark", "dogs.md", ("Dogs bark",))])


@pytest.mark.parametrize("doc", ["cats.md", "./pets/cats.md", "site\\pets\\cats.md", "cats"])
def test_a_label_may_shorten_its_source(doc):
    assert evaluate(CHUNKS, [Query("q", "purr", doc, ("purr",))]).after.metrics["mrr"] == 1


def test_without_evidence_documents_are_ranked():
    query = Query("q", "cats home", "cats.md")
    assert evaluate(CHUNKS, [query]).after.metrics["recall@3"] == 1
    assert evaluate(CHUNKS, [query]).after.metrics["mrr"] == 0.5


def test_a_query_that_retrieves_nothing_scores_zero():
    query = Query("q", "purr", "cats.md", ("purr",))
    run = evaluate(CHUNKS, [replace(query, text="?!")]).after
    assert set(run.metrics.values()) == {0}
    assert run.length_bias.spearman_rho is run.length_bias.retrieved_percentile is None


def test_pruning_reports_its_saving_and_its_cost(biased):
    harmless, harmful = (evaluate(*biased, prune=threshold).pruning for threshold in (1, 1.5))
    assert (harmless.postings, harmless.postings_kept, harmful.postings_kept) == (420, 240, 180)
    assert harmless.comparison["recall@50"].difference == 0
    assert harmful.comparison["recall@50"].difference == -1


@pytest.mark.parametrize("chunks", [[], [{"text": "a"}], [{"source": "a", "text": None}]])
def test_chunks_need_a_source_and_a_text(chunks):
    with pytest.raises(InputError, match=r"no chunks|needs a 'source' and a 'text'"):
        evaluate(chunks)
