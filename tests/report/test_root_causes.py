"""The data under `findings/` is whole, and the pages and the README say what it does."""

import re
from collections import Counter

import pytest
from support import ROOT

from verify.report.findings import findings_pages, headline, standing
from verify.report.root_causes import BadFinding, catalogue_entries, fields_of, root_causes

# `verify docs --check` keeps one file here for each guard of the catalogue.
COUNTEREXAMPLES = {path.name: path.read_text() for path in (ROOT / "proofs" / "counterexamples").glob("*.mlir")}
FIELDS = {
    "Fault": "hang: the compiler hangs",
    "Title": "`a | b` never ends",
    "Cause": "Two patterns undo each other.",
    "Where": "Undo, lib/Undo.cpp",
    "Likelihood": "ordinary",
    "Needs": "nothing",
    "Compilers": "22 shows it; main shows it",
    "Right": "it ends",
    "Wrong": "it hangs",
    "Guard": "Drop one.",
    "Upstream": "not searched",
}


def write_finding(path, fields):
    path.parent.mkdir(exist_ok=True)
    notes = "".join(f"// {name}: {text}\n" for name, text in fields.items())
    path.write_text(f"// RUN: mlir-opt %s --canonicalize\n{notes}\nfunc.func private @f()\n")


def test_each_guard_that_a_release_lacks_has_one_cause():
    tests = map(fields_of, COUNTEREXAMPLES.values())
    rows = [
        f"{fields['Rule'].split()[0]} {fields['Without guard']}"
        for fields in tests
        if fields["Releases with the fault"] != "none"
    ]
    given = Counter(row for entry in catalogue_entries().values() for row in entry["rows"])
    assert rows
    assert {row: given[row] for row in rows if given[row] != 1} == {}
    assert given.keys() - rows == set()


def test_the_pages_are_current_and_their_links_lead_somewhere():
    pages = findings_pages(root_causes(COUNTEREXAMPLES))
    written = [ROOT / "proofs" / "findings.md", *(ROOT / "proofs" / "causes").iterdir()]
    assert {path.relative_to(ROOT / "proofs").as_posix(): path.read_text() for path in written} == pages
    links = (path.parent / link for path in written for link in re.findall(r"\]\(([\w./-]+)[#)]", path.read_text()))
    assert [link for link in links if not link.exists()] == []


def test_the_readme_has_the_headline():
    assert headline(root_causes(COUNTEREXAMPLES)) in " ".join((ROOT / "README.md").read_text().split())


@pytest.mark.parametrize("name", FIELDS)
def test_a_finding_needs_each_field(tmp_path, name):
    write_finding(tmp_path / "hunt" / "a.mlir", {each: text for each, text in FIELDS.items() if each != name})
    with pytest.raises(BadFinding, match=f"a.mlir: it lacks '{name}'"):
        root_causes({}, tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Needs": "poison"}, "ordinary just if"),
        ({"Likelihood": "rare"}, "ordinary just if"),
        ({"Compilers": "22 shows it"}, "what main does"),
        ({"Compilers": "main is fine"}, "'is fine'"),
        ({"Upstream": "none"}, "Upstream must have"),
        ({"Where": "lib/Undo.cpp"}, "not a function and a file"),
        ({"Same cause as": "b"}, "no cause has the name 'b'"),
    ],
)
def test_a_field_that_makes_no_sense_is_named(tmp_path, change, message):
    write_finding(tmp_path / "a.mlir", FIELDS | change)
    with pytest.raises(BadFinding, match=message):
        root_causes({}, tmp_path)


def test_two_causes_cannot_share_a_page(tmp_path):
    for folder in ("cpp", "hunt"):
        write_finding(tmp_path / folder / "a.mlir", FIELDS)
    with pytest.raises(BadFinding, match="another cause has this name"):
        root_causes({}, tmp_path)


def test_a_further_reproducer_adds_its_releases_and_no_row(tmp_path):
    write_finding(tmp_path / "a.mlir", FIELDS | {"Compilers": "22 shows it; main rejects the input"})
    further = {"Fault": FIELDS["Fault"], "Compilers": "19 shows it; main shows it", "Same cause as": "a"}
    write_finding(tmp_path / "hunt" / "b.mlir", further)
    pages = findings_pages(root_causes({}, tmp_path))
    assert list(pages) == ["findings.md", "causes/a.md"]
    row = r"| [`a \| b` never ends](causes/a.md) | hang |  | 19, 22, main | opt, hunt | not searched |"
    assert row in pages["findings.md"].split("\n")
    assert "(../../findings/hunt/b.mlir)" in pages["causes/a.md"]


def test_what_matters_most_on_main_comes_first(tmp_path):
    odd = {"Likelihood": "rare", "Needs": "poison"}
    changes = {
        "f": {"Fault": "miscompile: wrong"},
        "e": {},
        "d": odd | {"Fault": "miscompile: wrong"},
        "c": {"Compilers": "22 shows it; main lacks the pass"},
        "b": odd | {"Likelihood": "contrived"},
        "a": odd | {"Likelihood": "contrived", "Compilers": "22 shows it; main no longer admits it"},
    }
    for name, change in changes.items():
        write_finding(tmp_path / f"{name}.mlir", FIELDS | change)
    causes = root_causes({}, tmp_path)
    assert re.findall(r"causes/(\w)\.md", findings_pages(causes)["findings.md"]) == list(changes)
    assert [standing(each).name for each in causes] == ["FIXED", "CONTRIVED", "UNTRIED", "RARE", "ORDINARY", "ORDINARY"]
