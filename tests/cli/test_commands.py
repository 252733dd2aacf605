"""The commands on the catalogue."""

import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
import support
import z3
from support import ROOT, write_rules
from support.forked import verify, verify_json

from verify.report.folder import stale_files, write_folder
from verify.report.markdown import page
from verify.run import discovery
from verify.run.loader import RuleFile


def test_json_has_the_documented_fields_and_needs_no_compiler(tmp_path):
    status, (own, variant) = verify_json(
        "all", "-k", "arith.xori-self", "--export", "out", cwd=tmp_path, env={"PATH": ""}
    )
    assert (status, own["verdict"], own["without_guard"], own["counterexample"]) == (0, "proved", None, None)
    assert variant.pop("seconds") >= 0
    assert variant.pop("location").startswith("encodings/arith/xori.py:")
    [fault] = variant.pop("faults")
    assert fault.pop("site").startswith("encodings/arith/xori.py:")
    assert fault == {name: variant[name] for name in ("kind", "latent", "reason", "counterexample")} | {
        "needs": [],
        "report": "out/arith.xori-self.static-shape.md",
        "change": None,
    }
    assert variant == {
        "undecided": [],
        "unreached": [],
        "name": "arith.xori-self",
        "upstream": "XOrIOp::fold",
        "summary": "xori(x, x) -> 0",
        "without_guard": "static-shape",
        "missing_in": ["19", "20", "21", "22"],
        "verdict": "refuted",
        "kind": "crash",
        "latent": False,
        "reason": "getZeroAttr needs a static shape; got tensor<?xi8>",
        "scope": {"width": "any", "rank": "any", "size": "any", "new scalable constants": "not of i0"},
        "counterexample": "out/arith.xori-self.static-shape.mlir",
        "suggested_guard": None,
        "suggestion": None,
        "cross_check": None,
    }
    published = ROOT / "proofs" / "counterexamples" / "arith.xori-self.static-shape.mlir"
    assert (tmp_path / variant["counterexample"]).read_text() == published.read_text()


def test_list_names_each_rule_that_has_a_page():
    status, rules = verify_json("list")
    assert status == 0
    assert {rule["name"] for rule in rules} == {path.stem for path in (ROOT / "proofs" / "rules").glob("*.md")}
    assert all(rule["upstream"] and rule["summary"] for rule in rules)


def test_show_prints_formulas_and_counterexamples():
    done = verify("show", "arith.subi-subi-lhs")
    assert done.returncode == 0
    for expected in ("def subi_subi_lhs", "No miscompile: the target must", 'without guard "static-shape"'):
        assert expected in done.stdout


def test_each_printed_query_is_unsatisfiable():
    scripts = verify("show", "arith.subi-subi-lhs", "--smt2").stdout.split("(reset)\n")
    assert len(scripts) > 1
    for script in scripts:
        solver = z3.Solver()
        solver.from_string(script)
        assert solver.check() == z3.unsat


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["all", "-k", "no-such-rule"], "nothing to check"),
        (["show", "arith.xori-slef"], 'did you mean "arith.xori-self"'),
        (["all", "-j", "0"], "Invalid value"),
        (["all", "-k", "arith.xori-self", "--export", "/dev/null/out"], "cannot write"),
    ],
)
def test_bad_usage_exits_with_2(args, message):
    done = verify(*args)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_terminal_gets_colour_and_a_bar_and_a_pipe_neither():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "verify", "all", "-k", "arith.xori-self"]
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Proving" in shown
    assert b"\x1b[32mproved" in shown
    piped = verify("all", "-k", "arith.xori-self")
    assert "\x1b" not in piped.stdout
    assert piped.stderr == ""


def test_stale_pages_are_found_and_only_ours_are_removed(tmp_path):
    write_folder(tmp_path, {"rules/old.md": page(["old"]), "rules/kept.md": page(["kept"])})
    (tmp_path / "rules" / "notes.md").write_text("mine")
    wanted = {"rules/kept.md": page(["changed"]), "README.md": page(["new"])}
    assert {path.name for path in stale_files(tmp_path, wanted)} == {"old.md", "kept.md", "README.md"}
    write_folder(tmp_path, wanted)
    assert stale_files(tmp_path, wanted) == []
    assert {path.name for path in (tmp_path / "rules").iterdir()} == {"kept.md", "notes.md"}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("return op.lhs", 1),
        ("return None", 1),
        ("return op.lhs if is_zero(op.rhs) and guard('spare', op.type.is_scalar, missing_in=22) else None", 2),
        ("return op.lhs if op.type.is_integer and op.type.width == 5000 else None", 3),
    ],
    ids=["refuted", "vacuous", "needless-guard", "unknown"],
)
def test_checking_the_docs_fails_as_proving_the_catalogue_does(tmp_path, monkeypatch, body, status):
    path = write_rules(tmp_path / "rules.py", f"@fold('arith.subi')\ndef rule(op):\n    {body}\n")
    monkeypatch.setattr(discovery, "catalogue", lambda: [RuleFile(path, "rules.py")])
    proved, checked = verify("all"), verify("docs", "--check", cwd=tmp_path)
    assert (proved.returncode, checked.returncode, checked.stdout) == (status, status, proved.stdout)


@pytest.mark.parametrize("way", ["wheel", "git"])
@pytest.mark.slow
@pytest.mark.compiler
def test_it_runs_when_installed_outside_the_checkout(tmp_path, way):
    source = tmp_path / "source"
    for name in ("verify", "encodings"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    if way == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-q", "--no-isolation", "-o", tmp_path, source], check=True)
        [requirement] = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "all"]):
            subprocess.run([*git, *step], check=True)
        requirement = f"git+file://{source}"
    site = tmp_path / "site"
    options = ["-q", "--no-deps", "--no-index", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, requirement], check=True)
    shutil.rmtree(source)
    assert not (site / "encodings").exists()
    outside = {"cwd": site, "env": {"PYTHONPATH": str(site)}}
    assert support.verify("list", **outside).stdout == verify("list").stdout
    (site / "verify" / "catalogue" / "linalg" / "pack.py").unlink()
    assert "linalg.pack-fold-cast" not in support.verify("list", **outside).stdout
    assert support.verify("all", "-k", "arith.xori-self", **outside).returncode == 0
    compiler = ("--mlir-opt", support.tool("mlir-opt-22"), "-j1")
    (site / "fold.cpp").write_text("mlir::OpFoldResult mlir::arith::AddIOp::fold(FoldAdaptor) { return getLhs(); }")
    checked = support.verify("check", "fold.cpp", *compiler, **outside)
    assert (checked.returncode, "miscompile in AddIOp::fold" in checked.stdout) == (1, True)
    hunted = support.verify("hunt", "--dialect", "index", "--programs", 8, *compiler, "--", "--cse", **outside)
    assert hunted.returncode == 0, hunted.stdout + hunted.stderr
