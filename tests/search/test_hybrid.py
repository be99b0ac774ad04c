import numpy as np
import pytest

from chunker import InputError
from chunker.search import OnnxModel, Query, Vectors, evaluate, tune
from chunker.search.hybrid import reciprocal_rank_fusion, relative_score_fusion

LEXICAL, DENSE = np.array([9.0, 5, 1, 0, 0]), np.array([0, 1, 0, 3.0, 0])
MODEL = "Xenova/all-MiniLM-L6-v2"


def test_reciprocal_rank_fusion():
    fused = reciprocal_rank_fusion(LEXICAL, DENSE)
    assert fused == pytest.approx([1 / 61, 2 / 62, 1 / 63, 1 / 61, 0])


def test_relative_score_fusion():
    fused = relative_score_fusion(LEXICAL, DENSE, np.array([0.4, 1]))
    np.testing.assert_allclose(fused.T, [[1.4, 1.2, 1, 1.6, 0], [2, 1.5, 1, 0, 0]])


@pytest.fixture
def knowing(biased):
    """Vectors that point each query at its table."""
    return Vectors(np.eye(120), np.eye(120)[1::2] * 5)


def test_own_vectors(biased, knowing):
    hybrid = evaluate(*biased, dense=knowing).hybrid
    mrr = {arm: metrics["mrr"] for arm, metrics in hybrid.metrics.items()}
    assert (mrr["bm25"], mrr["dense"], mrr["rsf"]) == (0.5, 1, 1)
    assert (hybrid.queries, hybrid.alpha) == (60, 0.45)
    assert hybrid.gains["rsf"].low > 0


def test_tuning_reports_fusion_on_the_held_out_queries(biased, knowing):
    result = tune(*biased, dense=knowing)
    assert result.hybrid.queries == result.split.held_out
    assert result.hybrid.metrics["bm25"]["ndcg@10"] == result.gain.after


def test_alpha_is_not_tuned_on_the_queries_that_it_is_scored_on(biased):
    chunks, queries = biased
    hybrid = evaluate(chunks, queries[:1], dense=Vectors(np.eye(120), np.eye(120)[1:2])).hybrid
    assert (hybrid.alpha, hybrid.metrics["rsf"]["mrr"]) == (0.45, 0.5)


@pytest.mark.parametrize(
    ("chunks", "queries", "message"),
    [
        (np.ones((119, 4)), np.ones((60, 4)), "expected 120 chunk vectors, found 119"),
        (np.ones((120, 4)), np.ones((6, 4)), "expected 60 query vectors"),
        (np.ones((120, 4)), np.ones((60, 5)), "4 dimensions"),
        (np.full((120, 4), np.nan), np.ones((60, 4)), "finite"),
        (__file__, np.ones((60, 4)), "not an array"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(biased, chunks, queries, message):
    with pytest.raises(InputError, match=message):
        evaluate(*biased, dense=Vectors(chunks, queries))


@pytest.fixture
def model(tmp_path):
    try:
        return OnnxModel(MODEL, cache=tmp_path / "cache.sqlite")
    except InputError as error:
        pytest.skip(f"the model cannot be downloaded: {error}")


def test_a_real_model_finds_what_shares_no_word(model):
    pairs = {
        "A puppy needs two walks each day.": "dog exercise",
        "Invoices are due within thirty days.": "bill payment deadline",
        "Boil the spaghetti in salted water. " * 200: "cooking pasta",
        "The automobile would not start.": "car trouble",
    }
    chunks = [{"source": query, "text": text} for text, query in pairs.items()]
    queries = [Query(query, query, query) for query in pairs.values()]
    metrics = evaluate(chunks, queries, dense=model).hybrid.metrics
    assert [metrics[arm]["recall@1"] for arm in ("bm25", "dense", "rrf", "rsf")] == [0, 1, 1, 1]


def test_vectors_are_cached_and_do_not_depend_on_their_batch(model, monkeypatch):
    padded = model.embed(["one text", "a far longer text than the other"], ["query"])[0][0]
    np.testing.assert_allclose(padded, model._run(["one text"])[0], atol=1e-5)
    monkeypatch.delattr(model, "_session")
    np.testing.assert_array_equal(model.embed(["one text"], ["query"])[0][0], padded)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot load the ONNX model"):
        OnnxModel(tmp_path)
