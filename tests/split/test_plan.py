from itertools import accumulate, combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from chunker.split.plan import cheapest_cuts

CAP = 40
# Size, what opens a chunk that starts here, what closes one that ends here, and the cut's price.
pieces = st.tuples(
    st.integers(0, 20), st.integers(0, 17), st.integers(0, 3), st.integers(-200, 900)
)


@given(st.lists(pieces, min_size=1, max_size=10), st.integers(1, CAP))
@settings(max_examples=1000)
def test_the_plan_costs_what_brute_force_finds(pieces, target):
    sizes, openers, closers, prices = zip(*pieces, strict=True)
    totals = list(accumulate(sizes, initial=0))
    starts = [total - opener for total, opener in zip(totals, openers, strict=False)]
    ends = [total + closer for total, closer in zip(totals[1:], closers, strict=True)]

    def cost(cuts):
        lengths = [ends[stop - 1] - starts[first] for first, stop in pairwise([*cuts, len(pieces)])]
        if max(lengths) > CAP:
            return float("inf")
        return sum((length - target) ** 2 for length in lengths) + sum(prices[i] for i in cuts)

    inner = range(1, len(pieces))
    best = min(cost([0, *cuts]) for n in range(len(pieces)) for cuts in combinations(inner, n))
    assert cost(cheapest_cuts(starts, ends, prices, target, CAP)) == best


def test_no_pieces_need_no_cuts():
    assert cheapest_cuts([], [], [], 10, CAP) == []
