"""The manual agrees with the code: its tables, its links, its excerpts and its lists of names."""

import json
import re

import click
import pytest
from click.testing import CliRunner
from support import ROOT
from support.forked import verify
from support.manual import FENCED, PAGES, blocks

from verify import api
from verify.cli.manual import GENERATED, TABLES, refresh, stale_pages
from verify.dialects import registry
from verify.prove.results import Verdict


def test_the_generated_tables_are_current():
    assert [path.name for path, _ in stale_pages(ROOT / "docs")] == [], "run `make tables`"


def test_each_generated_table_stands_once():
    assert sorted(found[2] for page in PAGES.values() for found in GENERATED.finditer(page)) == sorted(TABLES)


def test_a_stale_table_is_found_and_refreshed_and_the_prose_stays(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n\n<!-- generated: exit-statuses -->\n| old |\n<!-- end generated -->\n\nAfter\n")
    assert [path for path, _ in stale_pages(tmp_path)] == [page]
    assert CliRunner().invoke(refresh, [str(tmp_path)]).exit_code == 0
    assert re.fullmatch(r"(?s)Before\n.*\| 0 \| all is well \|\n.*After\n", page.read_text())
    assert ("old" in page.read_text(), list(stale_pages(tmp_path))) == (False, [])


def test_a_table_that_does_not_exist_is_refused(tmp_path):
    (tmp_path / "page.md").write_text("<!-- generated: nothing -->\n<!-- end generated -->\n")
    with pytest.raises(click.ClickException, match="no table `nothing`"):
        list(stale_pages(tmp_path))


@pytest.mark.parametrize(
    ("page", "spans"),
    [
        ("api", [f"`{name}" for name in api.__all__]),
        ("ops", [f"`{name.partition('.')[2]}`" for name in registry()]),
        ("results", [f"| `{verdict}` |" for verdict in Verdict]),
    ],
    ids=["api", "ops", "verdicts"],
)
def test_the_reference_names_all_that_the_code_has(page, spans):
    assert [each for each in spans if each not in PAGES[f"docs/reference/{page}.md"]] == []


def keys_of(value):
    if isinstance(value, list):
        return set().union(*map(keys_of, value))
    if isinstance(value, dict):
        return set(value).union(*(keys_of(each) for key, each in value.items() if key != "scope"))
    return set()


def test_the_sample_of_json_has_the_real_fields_and_each_is_explained():
    page = PAGES["docs/reference/json.md"]
    [sample] = (json.loads(text) for language, text in blocks(page) if language == "json")
    real = keys_of(json.loads(verify("all", "-k", "arith.xori-self", "--json").stdout))
    assert keys_of(sample) == real
    assert [key for key in real if f"`{key}`" not in page] == []


@pytest.mark.parametrize(("language", "file"), [("python", "acme.py"), ("tablegen", "acme.td")])
def test_the_excerpts_of_the_example_dialect_are_in_it(language, file):
    shown = next(text for own, text in blocks(PAGES["docs/tasks/check-a-dialect.md"]) if own == language)
    assert shown in (ROOT / "examples" / "acme" / file).read_text()


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", path.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_to_a_file_and_a_heading():
    broken = []
    for name, page in (PAGES | {"CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")}).items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]+))?\)", FENCED.sub("", page)):
            path = (ROOT / name).parent / file if file else ROOT / name
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_links_to_each_page():
    assert [name for name in PAGES if name != "README.md" and f"]({name})" not in PAGES["README.md"]] == []


def test_each_page_that_the_code_names_exists():
    sources = [path for folder in ("verify", "bench") for path in (ROOT / folder).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert named - PAGES.keys() == set()
