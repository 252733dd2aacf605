"""The comparison with a Git revision, on a repository whose `verify` only prints its catalogue."""

import json
import subprocess
import sys

import pytest
from support import ROOT, tool

from bench import against, trees

MAIN = """import pathlib
print((pathlib.Path(__file__).parents[1] / "encodings" / "results.json").read_text())
"""


def result(name, seconds, guard=None, verdict="proved", suggestion=None):
    return {"name": name, "without_guard": guard, "verdict": verdict, "seconds": seconds, "suggested_guard": suggestion}


OLD = [result("kept", 6), result("kept", 2, "old", "refuted"), result("gone", 50, verdict="unknown")]
NEW = [
    result("kept", 1),
    result("kept", 1, "old", "refuted", "if (a)"),
    result("kept", 2, "new", "refuted", "if (b)"),
    result("added", 70),
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    for part in ("verify", "encodings"):
        (root / part).mkdir(parents=True)
    (root / "verify" / "__init__.py").touch()
    (root / "verify" / "__main__.py").write_text(MAIN)
    (root / "encodings" / "results.json").write_text(json.dumps({"results": OLD}))
    git = [tool("git"), "-C", root, "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "old"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    (root / "encodings" / "results.json").write_text(json.dumps({"results": NEW}))
    monkeypatch.setattr(trees, "ROOT", root)


@pytest.mark.usefixtures("project")
def test_each_side_runs_its_own_code_and_catalogue(tmp_path, capsys):
    sides = against.Sides.copied("HEAD", tmp_path)
    assert all(list(tree.glob("verify/__pycache__/__main__.*.pyc")) for tree in sides.trees)
    against.catalogue(sides)
    assert capsys.readouterr().out.splitlines()[5:] == [
        "| rules | 2 | 2 |  |",
        "| results | 4 | 3 |  |",
        "| of them unknown | 0 | 1 |  |",
        "| summed `seconds` of the 1 rules that both have | 4.00 s | 8.00 s | 2.00 |",
        "| summed `seconds` of the 2 results that both have | 2.00 s | 8.00 s | 4.00 |",
    ]
    against.suggest(sides)
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "| of them refuted | 2 | 1 |  |",
        "| suggestions found | 2 | 0 |  |",
    ]


@pytest.mark.usefixtures("project")
def test_a_copy_that_python_would_pass_over_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    monkeypatch.setenv("PYTHONPATH", str(trees.ROOT))
    with pytest.raises(SystemExit, match="and not the copy"):
        trees.extracted("HEAD", tmp_path)


@pytest.mark.usefixtures("project")
def test_an_unknown_revision_is_named(tmp_path):
    with pytest.raises(SystemExit, match="no-such-revision"):
        trees.extracted("no-such-revision", tmp_path)


def test_a_part_names_the_option_that_it_needs():
    command = [sys.executable, "-m", "bench", "--only", "against-tv"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "Error: --only against-tv needs --against")
