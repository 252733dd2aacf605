"""The workflow of `docs/ci.md`, and the pre-commit hook."""

import re
import shlex
import subprocess

import pytest
import yaml
from pre_commit.clientlib import load_manifest
from support import ROOT, tool
from support.cpp import HEAD, fold, git, write_tree
from support.forked import verify
from support.patterns import compiler_22

from verify.cli.main import main

WORKFLOW, HOOK_CONFIG = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text("utf-8"))
PATTERN = """Pattern Same {
  let root = op<arith.addi>(x: Value, x);
  replace root with x;
}
"""


@pytest.mark.compiler
def test_actionlint_accepts_the_workflow():
    done = subprocess.run([tool("actionlint"), "-"], input=WORKFLOW, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_workflows_commands_parse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = yaml.safe_load(WORKFLOW)["jobs"]["verify"]["steps"]
    lines = [shlex.split(step["run"].replace("$SHARD", "2/4")) for step in steps if "run" in step]
    parsed = [main.commands[name].make_context(name, args) for program, name, *args in lines if program == "verify"]
    uploaded = [step["with"]["sarif_file"] for step in steps if "upload-sarif" in step.get("uses", "")]
    assert [str(each.params["sarif"]) for each in parsed] == uploaded != []


@pytest.mark.compiler
def test_the_hook_stops_a_wrong_pattern(tmp_path):
    hook, _ = load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))
    used, _ = yaml.safe_load(HOOK_CONFIG)["repos"][0]["hooks"]
    program, *entry = shlex.split(hook["entry"])
    assert (program, hook["id"]) == ("verify", used["id"])
    (tmp_path / "p.pdll").write_text(PATTERN)
    files = [name for name in ("p.pdll", "setup.py", "Ops.td") if re.search(hook["files"], name)]
    done = verify(*entry, *used["args"], *files, cwd=tmp_path, env={"MLIR_OPT": tool("mlir-opt-22")})
    assert (done.returncode, "p.pdll:1: miscompile in Same" in done.stdout) == (1, True), done.stdout + done.stderr


@pytest.mark.compiler
def test_the_hook_for_cpp_stops_a_new_fault_and_not_an_old_one(tmp_path):
    _, hook = load_manifest(str(ROOT / ".pre-commit-hooks.yaml"))
    _, used = yaml.safe_load(HOOK_CONFIG)["repos"][0]["hooks"]
    assert (hook["id"], bool(re.search(hook["files"], "own.cpp"))) == (used["id"], True)
    wrong = fold("arith::AndIOp", "return getType().isInteger(8) ? getLhs() : Value();")
    write_tree(tmp_path, {"own.cpp": HEAD + wrong})
    for step in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git(tmp_path, *step)
    statuses = []
    for text in (wrong.replace("Value()", "OpFoldResult()"), wrong.replace("AndI", "OrI")):
        write_tree(tmp_path, {"own.cpp": HEAD + text})
        command = *shlex.split(hook["entry"])[1:], *used["args"]
        statuses.append(verify(*command, cwd=tmp_path, env={"MLIR_OPT": compiler_22()}).returncode)
    assert statuses == [0, 1]
