import json
import random

import pytest

from chunker.search import Query


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture(params=["id", "source"])
def judged(request):
    """Chunks of so few words that scores often tie, and queries that grade chunks or documents."""
    draw = random.Random(0)
    words, weights = [f"w{n}" for n in range(25)], [1 / n for n in range(1, 26)]

    def text(length):
        return " ".join(draw.choices(words, weights, k=length))

    chunks = [
        {"id": f"c{n}", "source": f"d{draw.randrange(90)}", "text": text(draw.choice([3, 8, 70]))}
        for n in range(200)
    ]
    names = [*sorted({chunk[request.param] for chunk in chunks}), "absent"]
    queries = [
        Query(
            f"q{n}",
            text(draw.randint(1, 4)),
            qrels={name: draw.randint(0, 3) for name in draw.sample(names, draw.randint(1, 14))},
        )
        for n in range(60)
    ]
    return chunks, queries, request.param


@pytest.fixture
def biased():
    """In each of 60 documents a bare heading outranks the long answer, unless b is low."""
    chunks, queries = [], []
    for n in range(60):
        source, answer = f"plan{n}.md", f"| plan{n} | plan{n} | plan{n} | costs {n} euros |"
        chunks += [
            {"source": source, "text": f"# plan{n}"},
            {"source": source, "text": answer + "\n| filler | row |" * 100},
        ]
        queries.append(Query(f"q{n}", f"plan{n}", source, (answer,)))
    return chunks, queries
