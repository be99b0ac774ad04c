"""fixtures/cuts: a small document for each price and each rule, cut as it should be.

A file's first line gives the format and the cap. The rest is the document, with a mark such as
⟦sentence⟧ at each cut. `pytest --accept` moves the marks to where the cuts now fall.
"""

import re

import pytest

from chunker import Chunker
from chunker.cuts import DEFAULT_PRICES
from tests.oracles import FIXTURES

GOLDENS = FIXTURES / "cuts"
MARK = re.compile(r"⟦[^⟧]*⟧")
PLAN_RULES = {"straddle_price": 0, "join_price": 0, "stickiness": 0, "prose_share": 1}


def recut(golden, rules=None):
    """The golden as it would be written today. A mark also shows the context that is repeated."""
    settings, _, marked = golden.partition("\n")
    format, cap = settings.split()
    text = MARK.sub("", marked)
    result = Chunker(int(cap), rules=rules).explain(text, format)
    for chunk, cut in reversed(list(zip(result.chunks, result.cuts, strict=True))[1:]):
        context = " ".join(chunk.text[: chunk.body_start + cut.repeated].split())
        start = chunk.start_char
        if start is None:  # a page has only lines
            start = len("".join(text.splitlines(keepends=True)[: chunk.start_line - 1]))
        text = f"{text[:start]}⟦{cut.reason}{context and ': '}{context}⟧{text[start:]}"
    return f"{settings}\n{text}"


def read_golden(name):
    return (GOLDENS / f"{name}.txt").read_bytes().decode()


def recut_with(name, rule, tmp_path):
    (tmp_path / "rules.toml").write_text(rule)
    return recut(read_golden(name), tmp_path / "rules.toml")


@pytest.mark.parametrize("name", sorted(path.stem for path in GOLDENS.glob("*.txt")))
def test_cuts_fall_at_the_marks(name, request):
    if request.config.getoption("--accept"):
        (GOLDENS / f"{name}.txt").write_bytes(recut(read_golden(name)).encode())
    assert recut(read_golden(name)) == read_golden(name)


@pytest.mark.parametrize("reason", DEFAULT_PRICES)
def test_each_price_decides_its_golden(reason, tmp_path):
    """A price is switched off by making its cut free, or as dear as an ordinary one."""
    names = [path.stem for path in GOLDENS.glob(f"price-{reason}*.txt")]
    for price in {0, DEFAULT_PRICES["block"]} - {DEFAULT_PRICES[reason]}:
        rule = f"prices.{reason} = {price}"
        assert any(recut_with(name, rule, tmp_path) != read_golden(name) for name in names)


@pytest.mark.parametrize("rule", PLAN_RULES)
def test_each_rule_of_the_plan_decides_its_golden(rule, tmp_path):
    name = f"plan-{rule}"
    assert recut_with(name, f"plan.{rule} = {PLAN_RULES[rule]}", tmp_path) != read_golden(name)


@pytest.mark.parametrize("lead_in", ["Run this:", "**Run this:**", "実行します："])
def test_a_colon_announces_through_emphasis(lead_in, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("prices.colon = -100")
    result = Chunker(64, rules=rules).explain(f"{lead_in}\n\n```\ndrain\n```")
    assert [cut.reason for cut in result.cuts] == ["start", "colon"]
