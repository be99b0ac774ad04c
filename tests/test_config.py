import pytest

from chunker import Chunker, OptionError


def rules_file(tmp_path, text):
    path = tmp_path / "rules.toml"
    path.write_text(text, encoding="utf-8-sig")
    return path


def test_options_override_a_file_and_a_file_the_defaults(tmp_path):
    path = rules_file(tmp_path, 'max_tokens = 100\nheading_line = false\ndrop.html.ads = [".ad"]')
    chunker = Chunker(200, rules=path)
    assert (chunker.rules.max_tokens, chunker.rules.heading_line) == (200, False)
    assert chunker.explain("<p>a<p class=ad>bb", "html").dropped == {"ads": 2}
    assert Chunker(rules="sections").rules.split_levels == {1, 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_token = 5", "unknown rule 'max_token'; did you mean 'max_tokens'"),
        ("prices.rows = 1", "unknown rule 'prices.rows'"),
        ("max_tokens = 31", "max_tokens must be at least 32, not 31"),
        ("max_tokens = '512'", "max_tokens must be a whole number"),
        ("target_tokens = 513", "target_tokens must be from 0 to 512"),
        ("overlap_tokens = 300", "overlap_tokens must be from 0 to 256"),
        ("split_levels = [7]", "split_levels must be from 1 to 6"),
        ("keep = 'comments'", "keep must be a list of strings"),
        ("keep = ['coments']", "keep must be names from"),
        ("plan.weight = nan", "plan.weight must be a number"),
        ("drop.only.permalinks = '('", "drop.only.permalinks"),
        ("version = 2", "version must be"),
        ("max_tokens =", "not UTF-8 TOML"),
    ],
)
def test_a_bad_rule_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(OptionError, match=message):
        Chunker(rules=rules_file(tmp_path, text))
