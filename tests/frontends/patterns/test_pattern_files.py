"""`verify check` on files in MLIR's own pattern languages."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, compiler_for, passes_lit, verify_json, write_rules
from support.patterns import DRR_PRELUDE, compiler_22

from verify.asm.lexical import MAX_FILE_BYTES
from verify.run.loader import RuleFile
from verify.run.pattern_files import with_patterns

PATTERNS = ROOT / "tests" / "patterns"
LANGUAGES = ("td", "pdll", "mlir")


def check(*args, **options):
    return verify_json("check", *args, "--mlir-opt", compiler_22(), "-j", "1", **options)


def read(path, compiler=None, includes=()):
    return with_patterns([RuleFile(path, str(path))], str(compiler or compiler_22()), includes)


@pytest.fixture(scope="module")
def negations(tmp_path_factory):
    """The folder, and the results of one command on all three languages."""
    folder = tmp_path_factory.mktemp("export") / "my patterns"
    folder.mkdir()
    paths = [folder / f"negation.{language}" for language in LANGUAGES]
    for path in paths:
        text = "// Отрицание 取反\n" + (PATTERNS / path.name).read_text()
        text = re.sub(r"\b(Bare|OnlyStatic|Guarded)\b", rf"\1_{path.suffix[1:]}", text)
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    status, results = check(*paths, PATTERNS / "natives.py", "--export", folder.parent)
    assert status == 1
    return folder, results


@pytest.mark.compiler
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_three_languages_agree_on_files_as_windows_saves_them(negations, language):
    folder, every = negations
    path = folder / f"negation.{language}"
    text, results = path.read_text(encoding="utf-8"), [each for each in every if each["name"].endswith(language)]
    assert [(each["name"], each["verdict"], each["kind"]) for each in results] == [
        (f"Bare_{language}", "refuted", "crash"),
        (f"OnlyStatic_{language}", "refuted", "invalid-ir"),
        (f"Guarded_{language}", "proved", None),
    ]
    assert results[0]["reason"] == "getZeroAttr needs a static shape; got tensor<?xi8>"
    assert results[2]["scope"] == {"width": "any", "rank": "any", "size": "any", "new scalable constants": "not of i0"}
    for each in results:
        line = next(number for number, line in enumerate(text.split("\n"), 1) if each["name"] in line)
        assert each["location"] == f"{path}:{line}"
    # Release 22 has this pattern without a constraint.
    assert not passes_lit(Path(results[0]["counterexample"]).read_text(), compiler_for("mlir-opt-22"))


@pytest.mark.compiler
def test_the_tools_run_once_and_patterns_without_names_get_their_own(tmp_path):
    real = Path(compiler_22()).resolve().parent
    (tmp_path / "bin").mkdir()
    for name in ("mlir-opt", "llvm-tblgen"):
        spy = tmp_path / "bin" / name
        spy.write_text(f'#!/bin/sh\necho {name} >> {shlex.quote(str(tmp_path / "log"))}\nexec {real / name} "$@"\n')
        spy.chmod(0o755)
    many = "foreach op = [Arith_AndIOp, Arith_OrIOp, Arith_XOrIOp] in def : Pat<(op I1:$x, $x), (replaceWithValue $x)>;"
    (tmp_path / "many.td").write_text(DRR_PRELUDE + many)
    options = ["--mlir-opt", tmp_path / "bin" / "mlir-opt", "-I", real.parent / "include", "-j", "1"]
    _, results = verify_json("check", tmp_path / "many.td", *options)
    assert [each["name"] for each in results] == ["many-5", "many-5-2", "many-5-3"]
    assert sorted(each["verdict"] for each in results) == ["proved", "proved", "refuted"]
    assert (tmp_path / "log").read_text().split() == ["mlir-opt", "llvm-tblgen"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("name", "text", "line", "message"),
    [
        ("a.td", "def op;\ndef A { dag d = (op $x $x); }", 2, "expected"),
        ("a.pdll", "\nPattern A => replace;", 2, "expected"),
        ("a.mlir", "\npdl.pattern : benefit(1) { %x = }", 2, "expected"),
        ("a.td", '\ninclude "absent.td"', 2, "absent.td'; -I adds a folder"),
        ("a.pdll", '\n#include "absent.td"', 2, "absent.td`; -I adds a folder"),
        ("a.td", 'include "mlir/IR/PatternBase.td"', 1, "no patterns here"),
        ("a.pdll", "// Nothing.", 1, "no patterns here"),
        ("a.mlir", "func.func private @f()", 1, "no patterns here"),
        ("a.td", "def A;".encode("utf-16").decode("latin-1"), 1, "not UTF-8"),
        ("a.mlir", "(" * 10_000, 1, "limit"),
        ("a.td", " " * (MAX_FILE_BYTES + 1), 1, "limit"),
        ("a.td", None, 1, "cannot read the file"),
    ],
    ids=lambda value: str(value)[-20:].encode("unicode_escape").decode(),
)
def test_a_bad_file_is_an_error_with_its_line(tmp_path, name, text, line, message):
    if text is not None:
        (tmp_path / name).write_text(text, encoding="latin-1")
    files, [error] = read(tmp_path / name)
    assert (files, error.verdict, str(error.location)) == ([], "error", f"{tmp_path / name}:{line}")
    assert message in error.reason


@pytest.mark.compiler
def test_an_included_pattern_is_found_and_located(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "own.td").write_text(DRR_PRELUDE + "def A : Pat<(Arith_OrIOp $x, $x), (replaceWithValue $x)>;")
    (tmp_path / "top.td").write_text('include "own.td"\n')
    [file], _ = read(tmp_path / "top.td", includes=[str(tmp_path / "more")])
    assert [str(pattern.location) for pattern in file.patterns] == [f"{tmp_path / 'more' / 'own.td'}:5"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("language", "missing"), [("td", "no llvm-tblgen in"), ("pdll", "no mlir-pdll in"), ("mlir", "lacks --convert-pdl")]
)
def test_a_missing_tool_is_named(language, missing):
    _, [error] = read(PATTERNS / f"negation.{language}", compiler_for("iree-opt").path)
    assert missing in error.reason


def test_a_missing_compiler_leaves_python_rules_alone(tmp_path):
    write_rules(tmp_path / "own.py", '@fold("arith.xori")\ndef own(op):\n    return op.lhs\n')
    status, results = verify_json("check", PATTERNS / "negation.td", tmp_path / "own.py", "--mlir-opt", "absent")
    assert status == 2
    assert [each["verdict"] for each in results] == ["error", "refuted"]
    assert results[0]["reason"] == "no such compiler: absent"


@pytest.mark.compiler
def test_a_pattern_is_checked_for_the_release_that_reads_it():
    [file], _ = read(PATTERNS / "negation.mlir", compiler_for("mlir-opt-19").path)
    assert [(pattern.release, pattern.problem) for pattern in file.patterns] == [("19", None)] * 3


def test_python_rules_do_not_pay_for_the_readers():
    probe = "import sys, verify.api, verify.cli.main, verify.cli.proving; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert "verify.run.loader" in loaded
    assert not {"tree_sitter", "verify.frontends.rules.pattern"} & set(loaded)
