import pytest

from chunker import InputError
from chunker.search.corpus import Corpus
from chunker.search.probes import draw_probes

LINE = "Zebra handbook > Why do okapis never need any quagga licence?\n\n"
BODY = """\
## Where are all of the aardvark settings kept now?

The service keeps the [logs](logs.md) for the auditors in the vault. Too short.

| # | Plan | Seats |
| --- | --- | --- |
| 1 | Team | |
| | Scale | 50 |

```text
Six or more words of code are no sentence.
```
"""
OTHER = {"source": "b.md", "text": "the service keeps, for, in", "body_start": 0}


@pytest.mark.parametrize("fields", [{"body_start": len(LINE)}, {}])
def test_probes_come_from_rows_and_sentences_and_never_from_headings(fields):
    corpus = Corpus([{"source": "a.md", "text": LINE + BODY, **fields}, OTHER])
    assert {probe.text for probe in draw_probes(corpus)} == {"logs auditors vault", "scale seats"}


def test_probes_follow_the_seed():
    texts = [f"Sentence {n} has the words x{n} and y{n}." for n in range(50)]
    corpus = Corpus({"source": "a", "text": text} for text in texts)
    assert len(draw_probes(corpus, count=10)) == 10
    assert draw_probes(corpus, 1, 10) == draw_probes(corpus, 1, 10) != draw_probes(corpus, 2, 10)


def test_a_corpus_without_sentences_asks_for_queries():
    with pytest.raises(InputError, match="give queries"):
        draw_probes(Corpus([OTHER]))
