from itertools import accumulate, combinations, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from chunker.split.plan import cheapest_cuts

CAP = 40
pieces = st.fixed_dictionaries(
    {
        "size": st.integers(0, 20),
        "opener": st.integers(0, 17),
        "closer": st.integers(0, 3),
        "price": st.integers(-200, 900),
        "level": st.sampled_from([None, None, 1, 2, 3]),  # of the heading that it is
        "exit_opener": st.integers(0, 9),
        "exit_price": st.integers(0, 900),
    }
)


def section_exits(levels):
    level = 0
    for index, own in enumerate(levels):
        level = own or level
        later = range(index + 1, len(levels))
        yield next((i for i in later if levels[i] and levels[i] <= level), len(levels))


@given(st.lists(pieces, min_size=1, max_size=10), st.integers(1, CAP))
@settings(max_examples=600)
def test_the_plan_costs_what_brute_force_finds(pieces, target):
    column = {name: [piece[name] for piece in pieces] for name in pieces[0]}
    totals = list(accumulate(column["size"], initial=0))
    starts = [total - opener for total, opener in zip(totals, column["opener"], strict=False)]
    closed = [total + closer for total, closer in zip(totals[1:], column["closer"], strict=True)]
    ends = list(accumulate(closed, max))
    exits = list(section_exits(column["level"]))
    exit_starts = [start - more for start, more in zip(starts, column["exit_opener"], strict=True)]
    stops = range(1, len(pieces) + 1)
    columns = stops, starts, ends, column["price"], exits, exit_starts, column["exit_price"]

    def chunk_cost(first, stop):
        leaves = stop > exits[first]
        length = ends[stop - 1] - (exit_starts if leaves else starts)[first]
        price = column["price"][first] + leaves * column["exit_price"][first]
        return (length - target) ** 2 + price if length <= CAP else float("inf")

    def cost(cuts):
        return sum(chunk_cost(*bounds) for bounds in pairwise([*cuts, len(pieces)]))

    inner = range(1, len(pieces))
    best = min(cost([0, *cuts]) for n in range(len(pieces)) for cuts in combinations(inner, n))
    assert cost(cheapest_cuts(list(zip(*columns, strict=True)), target, CAP)) == best


def test_no_pieces_need_no_cuts():
    assert cheapest_cuts([], 10, CAP) == []
