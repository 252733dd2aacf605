"""What holds of every page in `proofs/`. `make proofs-are-current` sees to it that they are those of the catalogue."""

import re
from xml.etree import ElementTree

import pytest
from support import ROOT

from verify.report.markdown import wrapped
from verify.report.root_causes import catalogue_entries
from verify.run.upstream_files import upstream_files

PROOFS = ROOT / "proofs"
PAGES = {path.stem: path.read_text(encoding="utf-8") for path in (PROOFS / "rules").glob("*.md")}
INDEX = (PROOFS / "README.md").read_text(encoding="utf-8")
TARGET = re.compile(r"(?<=\])\((\.\./[^)#]*|rules/[^)]*|https://[^)]*)[^)]*\)")


def failing(test):
    return [name for name, text in PAGES.items() if not test(text)]


def test_no_page_is_over_20_kb():
    assert failing(lambda text: len(text.encode()) <= 20_000) == []


def test_no_line_is_over_160_characters_but_for_its_links():
    def is_narrow(text):
        return max(map(len, TARGET.sub("", text).split("\n"))) <= 160

    assert failing(is_narrow) == []
    assert is_narrow(INDEX)
    assert is_narrow((PROOFS / "trust.md").read_text(encoding="utf-8"))


def test_the_rewrite_comes_first_and_then_the_argument():
    assert failing(lambda text: re.findall(r"(?m)^## (.*)", text)[:2] == ["The rewrite", "Why it is safe"]) == []


def test_each_page_names_its_upstream_file_and_each_listed_name_has_a_page():
    named = {name: re.search(r"- Upstream: `([^`]*)`,\s+in\s+`(mlir/[^`]*)`", text) for name, text in PAGES.items()}
    assert [name for name, found in named.items() if not found] == []
    listed = {(name, file) for files in upstream_files().values() for file, names in files.items() for name in names}
    assert listed == {found.groups() for found in named.values()}


def test_releases_have_their_names_and_integers_have_no_nans():
    assert failing(lambda text: not re.search(r"release (=|≠|<|≤) (23|24)", text)) == []
    assert "nan" not in PAGES["arith.xori-self"].lower()


def test_each_guard_says_what_goes_wrong_and_links_its_finding():
    sections = {
        (name, guard): words
        for name, text in PAGES.items()
        for guard, words in re.findall(r"(?ms)^### `([\w-]+)`\n\n(.*?)(?=^### |\Z)", text)
    }
    assert [key for key, words in sections.items() if not words.startswith("Without it the")] == []
    for cause, entry in catalogue_entries().items():
        assert all(f"(../causes/{cause}.md)" in sections[tuple(row.split())] for row in entry["rows"])


def test_every_link_leads_somewhere():
    links = {PROOFS / "rules" / link for text in PAGES.values() for link in TARGET.findall(text) if "://" not in link}
    assert [link for link in links if not link.exists()] == []


def test_the_index_opens_with_the_chart_and_has_each_rule_under_its_op():
    assert INDEX.split("\n\n")[2].endswith("(chart.svg)")
    assert sorted(re.findall(r"\]\(rules/(.*?)\.md\)", INDEX)) == sorted(PAGES)
    assert "[arith.xori-self]" in INDEX.partition("### arith.xori\n")[2].partition("###")[0]


def test_the_chart_has_the_count_of_each_dialect():
    texts = [each.text for each in ElementTree.parse(PROOFS / "chart.svg").findall(".//{*}text")]
    for dialect in {name.partition(".")[0] for name in PAGES}:
        assert texts[texts.index(dialect) + 1] == str(sum(name.startswith(f"{dialect}.") for name in PAGES))


@pytest.mark.parametrize("mark", ["-", "+", "#", "1.", ">"])
def test_a_wrapped_line_opens_no_block(mark):
    lines = wrapped(f"word {mark} " * 100).split("\n")
    assert len(lines) > 1
    assert all(line.startswith("word") for line in lines)


def test_a_proof_by_induction_says_so():
    assert "same_update_at_each_iteration" in PAGES["linalg.inline-scalar-operands"]
