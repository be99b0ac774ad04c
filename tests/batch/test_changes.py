"""Re-runs with --previous and --changes."""

import random
from pathlib import Path

import pytest

from chunker.storage.rows import read_rows
from tests.batch.support import BINARY, jsonl, page, rows, sources, split, tree


def accumulate(inputs="docs", out="out.jsonl", **expected):
    """A run after which nobody applies the changes."""
    result = split(f"{inputs} -o {out} --previous {out} --changes changes.jsonl", **expected)
    return result.stderr, list(read_rows("changes.jsonl"))


def rerun(*arguments, **options):
    """A run after the changes so far were applied."""
    Path("changes.jsonl").write_text("")
    return accumulate(*arguments, **options)


def apply(changes, index):
    """As the manual says, with a chunk's text standing for its embedding."""
    for change in changes:
        if change["op"] == "delete":
            index.pop(change["id"], None)
            continue
        if known := change["id"] if change["op"] == "update" else change.get("same_text_as"):
            assert index[known]["text"] == change["chunk"]["text"]
        index[change["id"]] = change["chunk"]


def ops(changes):
    return {(change["op"], change["source"]) for change in changes}


@pytest.mark.parametrize("out", ["out.jsonl", "out.jsonl.gz", "out.parquet"])
def test_first_run_then_no_change_then_each_kind_of_change(out):
    tree("gone.md", "moved.md", "same.md")
    Path("docs/tagged.md").write_text("---\ndraft: 1\n---\nText.")
    log, changes = rerun(out=out)
    assert "First run" in log
    assert [(c["op"], c["chunk"]) for c in changes] == [("add", row) for row in rows(out)]
    log, changes = rerun(out=out)
    assert "First run" not in log and changes == []

    Path("docs/gone.md").unlink()
    Path("docs/moved.md").write_text("\n\n" + page("moved.md"))
    Path("docs/tagged.md").write_text("---\ndraft: 2\n---\nText.")
    tree("new.md")
    assert ops(rerun(out=out)[1]) == {
        ("delete", "gone.md"),
        ("update", "moved.md"),
        ("update", "tagged.md"),
        ("add", "new.md"),
    }


def test_applying_the_changes_always_gives_the_output():
    chance, index = random.Random(0), {}
    Path("docs").mkdir()
    for _ in range(25):
        path = Path("docs", f"{chance.randrange(5)}.md")
        paragraphs = page(0, 8).split("\n\n")
        content = "\n\n".join(each for each in paragraphs if chance.random() < 0.9).encode()
        path.write_bytes(chance.choice([content, content, content * 2, b"", BINARY]))
        if chance.random() < 0.2:
            path.unlink()
        failing = any(each.read_bytes() == BINARY for each in Path("docs").iterdir())
        for change in rerun("docs --allow-mass-delete", status=int(failing))[1]:
            assert (change["id"] in index) == (change["op"] != "add")
            if change["op"] == "delete":
                del index[change["id"]]
            else:
                index[change["id"]] = change["chunk"]
        assert index == {row["id"]: row for row in rows("out.jsonl")}


@pytest.mark.parametrize("seed", range(3))
def test_pending_changes_survive_any_number_of_runs(seed):
    chance, index = random.Random(seed), {}
    Path("docs").mkdir()
    for _ in range(40):
        path = Path("docs", f"{chance.randrange(4)}.md")
        path.write_text("\n" * chance.randrange(2) + page(chance.randrange(3), 1))
        if chance.random() < 0.3:
            path.unlink()
        elif chance.random() < 0.4:
            path.replace(f"docs/{chance.randrange(4)}.md")
        changes = accumulate("docs --allow-mass-delete")[1]
        assert len({change["id"] for change in changes}) == len(changes)
        if chance.random() < 0.25:
            apply(changes, index)
            Path("changes.jsonl").unlink()
            assert index == {row["id"]: row for row in rows("out.jsonl")}


def test_a_run_without_changes_keeps_the_pending_ones_and_says_so():
    tree("a.md", sections=1)
    first = accumulate()[1]
    log, second = accumulate()
    assert second == first and "also has 1 earlier change" in log


@pytest.mark.parametrize(("content", "op"), [(None, "delete"), (BINARY, "add")])
def test_an_add_that_never_reached_the_output_is_undone_only_if_its_source_is_gone(content, op):
    tree("a.md")
    rerun()
    before = Path("out.jsonl").read_bytes()
    tree("new.md")
    rerun()
    Path("out.jsonl").write_bytes(before)  # as a kill between the two commits leaves it
    Path("docs/new.md").unlink()
    if content:
        Path("docs/new.md").write_bytes(content)
    assert ops(accumulate(status=int(bool(content)))[1]) == {(op, "new.md")}


def test_two_outputs_may_share_a_feed():
    tree("one/a.md", "two/b.md")
    accumulate("docs/one", "one.jsonl")
    accumulate("docs/two", "two.jsonl")
    assert ops(accumulate("docs/one", "one.jsonl")[1]) == {("add", "a.md"), ("add", "b.md")}


def test_a_renamed_folder_is_no_mass_delete_and_keeps_its_embeddings():
    tree("old/a.md", "old/b.md", "old/c.md")
    index = {}
    apply(rerun()[1], index)
    Path("docs/old").rename("docs/newer")
    rerun()
    Path("docs/newer").rename("docs/newest")
    changes = accumulate()[1]
    assert all(change["same_text_as"] in index for change in changes if change["op"] == "add")
    apply(changes, index)
    assert index == {row["id"]: row for row in rows("out.jsonl")}


def test_one_new_copy_does_not_vouch_for_many_deleted_pages():
    Path("docs").mkdir()
    for name in "abcd":
        Path(f"docs/{name}.md").write_text("# Moved\n\nThis page has moved.")
    rerun()
    for name in "abcd":
        Path(f"docs/{name}.md").replace("docs/z.md")
    assert "delete 3 of 4 sources" in rerun(status=1)[0]


def test_a_missing_previous_file_loses_no_deletion():
    tree("a.md", "b.md")
    split("docs -o out.jsonl")
    Path("docs/b.md").unlink()
    split("docs -o out.jsonl --previous mistyped --changes changes.jsonl")
    assert ops(read_rows("changes.jsonl")) == {("add", "a.md"), ("delete", "b.md")}


def test_a_first_run_adds_the_chunks_that_it_keeps():
    tree("a.md", "b.md")
    split("docs -o out.jsonl")
    Path("docs/b.md").write_bytes(BINARY)
    split("docs -o out.jsonl --previous missing --changes changes.jsonl", status=1)
    assert ops(read_rows("changes.jsonl")) == {("add", "a.md"), ("add", "b.md")}


def test_a_move_that_is_undone_makes_no_chunk_a_copy_of_itself():
    tree("a.md")
    rerun()
    Path("changes.jsonl").unlink()
    for old, new in ("ab", "ba"):
        Path(f"docs/{old}.md").rename(f"docs/{new}.md")
        changes = accumulate()[1]
    assert ops(changes) == {("add", "a.md"), ("delete", "b.md")}
    assert not any("same_text_as" in change for change in changes)


def test_an_unreadable_file_changes_nothing():
    tree("a.md", "b.md")
    rerun()
    Path("docs/b.md").write_bytes(BINARY)
    assert rerun(status=1)[1] == []


def test_deleting_most_sources_needs_a_flag():
    tree("a.md", "b.md", "c.md", "d.md")
    rerun()
    before = Path("out.jsonl").read_bytes(), Path("changes.jsonl").read_bytes()
    tree("e.md", folder="other")
    assert "delete 4 of 4 sources" in accumulate("other", status=1)[0]
    assert "delete 3 of 4 sources" in accumulate("docs --include a.md", status=1)[0]
    assert split("other --previous out.jsonl -o new.jsonl --changes -", status=1).stdout == ""
    assert (Path("out.jsonl").read_bytes(), Path("changes.jsonl").read_bytes()) == before
    assert ops(rerun("docs --exclude '[cd].md'")[1]) == {("delete", "c.md"), ("delete", "d.md")}
    rerun("docs --include nothing --allow-mass-delete")
    assert rows("out.jsonl") == []


def killed_between_the_two_commits(monkeypatch):
    replace = Path.replace

    def die_at_the_output(self, target):
        if target.name == "out.jsonl":
            raise KeyboardInterrupt
        return replace(self, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", die_at_the_output)
        return rerun(status=1)[1]


def test_a_kill_between_the_two_commits_loses_no_change(monkeypatch):
    tree("a.md")
    rerun()
    tree("b.md")
    assert ops(killed_between_the_two_commits(monkeypatch)) == {("add", "b.md")}
    assert sources("out.jsonl") == ["a.md"]
    assert ops(rerun()[1]) == {("add", "b.md")}
    assert rerun()[1] == []
    assert list(Path().glob(".out*")) == []


def test_what_a_killed_run_announced_is_undone_though_its_feed_is_gone(monkeypatch):
    tree("a.md")
    index = {change["id"] for change in rerun()[1]}
    before, original = set(index), Path("docs/a.md").read_text()
    tree("b.md")
    Path("docs/a.md").write_text("Edited.")
    announced = killed_between_the_two_commits(monkeypatch)
    Path("docs/b.md").unlink()
    Path("docs/a.md").write_text(original)
    for change in [*announced, *rerun()[1]]:
        (index.discard if change["op"] == "delete" else index.add)(change["id"])
    assert index == before


def test_what_a_killed_run_announced_is_remembered_while_its_source_fails(monkeypatch):
    tree("a.md")
    rerun()
    tree("b.md")
    killed_between_the_two_commits(monkeypatch)
    Path("docs/b.md").write_bytes(BINARY)
    assert rerun(status=1)[1] == []
    Path("docs/b.md").unlink()
    assert ops(rerun()[1]) == {("delete", "b.md")}
    assert list(Path().glob(".out*")) == []


def test_a_corrupt_previous_file_is_not_a_first_run():
    Path("old.jsonl").write_text('{"id": "a", "sour')
    result = split("- -o out.jsonl --previous old.jsonl", "Text.", status=1)
    assert "old.jsonl: line 1 is not JSON" in result.stderr
    assert not Path("out.jsonl").exists()


def test_a_previous_file_needs_strings_for_ids():
    Path("old.jsonl").write_text(jsonl({"id": [1], "source": "a", "text": "Text."}))
    assert "'id' that is not a string" in split("- --previous old.jsonl", "Text.", status=1).stderr
