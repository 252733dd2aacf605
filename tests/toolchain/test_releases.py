"""A compiler's release, the model that stands in for it, the dialects of its build, and what may be said of it."""

import json
import re
from pathlib import Path

import pytest
from support import ROOT, compiler_for, first, tool, write_rules
from support.ci import write_pair
from support.forked import verify, verify_json

from verify.base.releases import ALL_RELEASES
from verify.reproduce.replay import judge
from verify.reproduce.reproducer import read_reproducer
from verify.toolchain.companions import find_companion
from verify.toolchain.compiler import Compiler, ToolError, newest_versioned

EXPORTED = ROOT / "tests" / "exported" / "format-1"
XORI = EXPORTED / "arith.xori-self.static-shape.mlir"
INVENTED = '@fold("arith.subi")\ndef made_up(op):\n    return op.lhs\n'


def claiming(folder, version, real="mlir-opt-22"):
    """A real compiler that gives another version."""
    path = folder / "renumbered-opt"
    path.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo LLVM version {version} && exit\nexec "{tool(real)}" "$@"\n'
    )
    path.chmod(0o755)
    return str(path)


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("version", "release", "model"),
    [
        ("16.0.6", "16", "19"),
        ("20.1.8", "20", "20"),
        ("22.0.0git", "22", "22"),
        ("23.0.0git", "23", "main"),
        ("23.1.2", "23", "main"),
        ("24.0.0git", "main", "main"),
        ("24.1.0", "24", "main"),
        ("25.0.0git", "25", "main"),
    ],
)
def test_a_release_keeps_its_name_whatever_models_it(tmp_path, version, release, model):
    compiler = Compiler(claiming(tmp_path, version))
    assert (compiler.release, compiler.modelled_as) == (release, model)


@pytest.mark.compiler
def test_the_pinned_snapshot_is_main():
    assert compiler_for("iree-opt").release == "main"


@pytest.mark.compiler
@pytest.mark.parametrize("version", ["23.1.2", "24.0.0git"])
def test_a_companion_is_sought_under_the_real_version(tmp_path, monkeypatch, version):
    compiler, name = Compiler(claiming(tmp_path, version)), f"llvm-tblgen-{version[:2]}"
    (folder := tmp_path / "elsewhere").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(ToolError, match=f"no {name} on the path"):
        find_companion(compiler, "llvm-tblgen")
    (folder / name).touch(0o755)
    assert find_companion(compiler, "llvm-tblgen") == str(folder / name)


def test_a_folder_of_the_path_that_cannot_be_read_is_passed_over(tmp_path, monkeypatch):
    (closed := tmp_path / "closed").mkdir(0)
    (tmp_path / "mlir-opt-22").touch(0o755)
    # Root may enter any folder, but nobody can look up so long a name.
    monkeypatch.setenv("PATH", f"{closed / 'bin'}:{tmp_path / ('x' * 300)}:{tmp_path}")
    assert newest_versioned("mlir-opt") == str(tmp_path / "mlir-opt-22")


COMMANDS = {
    "check": [ROOT / "tests" / "patterns" / "negation.mlir", "-j1"],
    "conform": ["rules.py", "-j1"],
    "opt": ["src.mlir", "-j1", "--", "--cse"],
    "replay": [XORI],
    "tv": ["src.mlir", "tgt.mlir", "-j1"],
}


@pytest.mark.compiler
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("release", "model"), [("18", "19"), ("23", "main")])
@pytest.mark.slow
def test_each_command_says_which_model_stands_in(tmp_path, command, release, model):
    write_pair(tmp_path, ["f"], [])
    write_rules(tmp_path / "rules.py", '@fold("index.sub")\ndef r(op):\n    return op.lhs if is_zero(op.rhs) else None')
    args = ["--mlir-opt", claiming(tmp_path, f"{release}.1.0"), *COMMANDS[command]]
    done = verify(command, *args, cwd=tmp_path)
    assert done.returncode in (0, 1)
    assert f"is release {release}, which has no model; {model} stands in\n" in done.stdout
    printed = json.loads(verify(command, "--json", *args, cwd=tmp_path).stdout)
    assert printed["compiler"] == {"release": release, "modelled_as": model}


@pytest.mark.compiler
def test_patterns_need_tools_whose_output_can_be_read(tmp_path):
    status, [result] = verify_json("check", *COMMANDS["check"], "--mlir-opt", claiming(tmp_path, "16.0.6"))
    assert (status, result["reason"].partition(" is ")[2]) == (2, "release 16; patterns need 17 or later")


@pytest.mark.compiler
def test_nothing_stands_in_for_a_release_that_has_a_model(tmp_path):
    done = verify("tv", *write_pair(tmp_path, ["f"], []), "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert (done.returncode, "stands in" in done.stdout) == (0, False)


@pytest.mark.compiler
def test_dialects_belong_to_the_build():
    assert {"arith", "index"} <= compiler_for("mlir-opt-19").dialects
    assert {"index", "stablehlo"} & compiler_for("iree-opt").dialects == {"stablehlo"}


def test_index_rules_are_checked_for_every_release():
    rule = '@fold("index.add")\ndef r(op):\n    return op.lhs if is_zero(op.rhs) {} else None'
    proved = first(rule.format(""))
    assert (proved.verdict, proved.rule.releases) == ("proved", ALL_RELEASES)
    assert first(rule.format("| release_in(MAIN)")).verdict == "refuted"


@pytest.mark.compiler
@pytest.mark.slow
def test_conform_goes_by_the_dialects_of_the_build(tmp_path):
    def outcome(compiler):
        status, [result] = verify_json("conform", "-k", "index.sub-zero", "-j1", "--mlir-opt", compiler)
        return status, result["verdict"], result["reason"]

    assert outcome(tool("iree-opt")) == (2, "not-applicable", "this build lacks the index dialect")
    assert outcome(claiming(tmp_path, "23.1.0")) == (0, "agreeing", None)


@pytest.mark.compiler
def test_no_release_is_blamed_for_a_rule_that_none_was_run_on(tmp_path):
    args = [
        "check",
        write_rules(tmp_path / "r.py", INVENTED),
        "--export",
        ".",
        "--sarif",
        "r.sarif",
        "--junit",
        "r.xml",
    ]
    done = verify(*args, cwd=tmp_path)
    exported = tmp_path / "arith.made-up.mlir"
    assert done.returncode == 1
    for text in (done.stdout, *(path.read_text() for path in (exported, tmp_path / "r.sarif", tmp_path / "r.xml"))):
        assert not re.search("(?i)releases? |missing in", text.replace(str(tmp_path), ""))
    assert verify_json(*args, cwd=tmp_path)[1][0]["missing_in"] == []
    status, [result] = verify_json("replay", exported, "--mlir-opt", tool("mlir-opt-22"))
    assert (status, result["verdict"]) == (1, "not-reproduced")
    assert result["reason"] == "release 22 does not show the fault; it may not have this rule"


def test_a_guard_names_its_releases_and_no_others(tmp_path):
    rule = """
    @fold("arith.xori")
    def r(op):
        if op.lhs == op.rhs and guard("none", op.type.is_scalar | op.type.has_static_shape, missing_in=(19, 22)):
            return zero_attr(op.type)
    """
    verify("check", write_rules(tmp_path / "r.py", rule), "--export", tmp_path)
    assert read_reproducer((tmp_path / "arith.r.none.mlir").read_text()).faulty_in == ("19", "22")


@pytest.mark.compiler
def test_a_fault_that_was_seen_is_put_down_to_the_release_that_ran(tmp_path):
    compiler = claiming(tmp_path, "23.1.0")
    _, [result] = verify_json("opt", EXPORTED / "merge-merge.mlir", "--export", tmp_path, "--mlir-opt", compiler)
    test = read_reproducer(Path(result["counterexample"]).read_text())
    assert test.faulty_in == ("23",)
    assert judge(test, Compiler(compiler))[0] == "reproduced"
    assert judge(test, compiler_for("iree-opt")) == ("fixed", "release main does not show the fault")


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("faulty_in", "expected"),
    [
        ("22", ("fixed", "release 23 does not show the fault")),
        ("main", ("not-applicable", "release 23 does not show the fault, which is known only of main")),
    ],
)
def test_the_guards_of_a_stand_in_are_not_put_down_to_the_release(tmp_path, faulty_in, expected):
    test = read_reproducer(re.sub("(with the fault: ).*", rf"\g<1>{faulty_in}", XORI.read_text()))
    assert judge(test, Compiler(claiming(tmp_path, "23.1.0", "iree-opt")), attempts=1) == expected


@pytest.mark.compiler
def test_files_of_the_first_format_still_replay():
    def verdicts(name):
        _, results = verify_json("replay", EXPORTED, "--mlir-opt", tool(name))
        assert not any("should show" in result["reason"] for result in results)
        return {result["name"]: result["verdict"] for result in results}

    assert verdicts("mlir-opt-22") == {
        "arith.addi-addi-constant": "reproduced",
        "arith.made-up": "not-reproduced",
        "arith.unguarded": "reproduced",
        "arith.xori-self": "reproduced",
        "merge": "reproduced",
    }
    assert list(verdicts("iree-opt").values()) == ["not-applicable", "not-reproduced", "not-reproduced", *["fixed"] * 2]


@pytest.mark.compiler
def test_a_file_of_a_later_format_is_refused(tmp_path):
    (path := tmp_path / "new.mlir").write_text(XORI.read_text().replace("// Rule:", "// Format: 3\n// Rule:"))
    status, [result] = verify_json("replay", path, "--mlir-opt", tool("mlir-opt-22"))
    assert (status, result["location"]) == (2, f"{path}:3")
    assert result["reason"] == "it has format 3, and this version reads up to 2"
