"""The workflow of `docs/tasks/run-in-ci.md`, and the pre-commit hook."""

import re
import shlex
import subprocess
from string import Template

import pytest
import yaml
from pre_commit.clientlib import load_manifest
from support import ROOT, tool
from support.cpp import HEAD, fold, git, write_tree
from support.forked import verify
from support.patterns import compiler_22

PAGE = (ROOT / "docs" / "tasks" / "run-in-ci.md").read_text("utf-8")
WORKFLOW, HOOK_CONFIG = re.findall(r"(?s)```yaml\n(.*?)```", PAGE)
PATTERN = """Pattern Same {
  let root = op<arith.addi>(x: Value, x);
  replace root with x;
}
"""


@pytest.mark.compiler
def test_actionlint_accepts_the_workflow():
    done = subprocess.run([tool("actionlint"), "-"], input=WORKFLOW, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.compiler
def test_the_workflows_commands_pass_on_the_example_dialect(tmp_path):
    acme = {path.name: path.read_text() for path in (ROOT / "examples" / "acme").glob("*.*")}
    ods, swapped = re.search(r"(?s)(.*)(def Swapped.*?;)", acme["acme.td"]).groups()
    files = {
        "include/Acme/AcmeOps.td": ods,
        "lib/Acme/ops.py": acme["acme.py"].partition("@fold")[0],
        "lib/Acme/Patterns.td": f'include "Acme/AcmeOps.td"\n{swapped}\n',
        "lib/Acme/Folds.cpp": HEAD,
        "test/before.mlir": acme["before.mlir"],
        "test/known-failures.txt": "",
    }
    write_tree(tmp_path, files)
    for step in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git(tmp_path, *step)
    right = fold("arith::AndIOp", "return getType().isInteger(8) && getLhs() == getRhs() ? getLhs() : Value();")
    write_tree(tmp_path, {"lib/Acme/Folds.cpp": HEAD + right})
    steps = yaml.safe_load(WORKFLOW)["jobs"]["verify"]["steps"]
    texts = [step["run"] for step in steps if step.get("run", "").startswith("verify ")]
    for text in texts:
        _, *arguments = shlex.split(Template(text).substitute(SHARD="1/4", BASE="HEAD"))
        done = verify(*arguments, cwd=tmp_path, env={"MLIR_OPT": compiler_22()})
        assert (done.returncode, "1 proved" in done.stdout) == (0, True), text + done.stdout + done.stderr
    uploaded = [step["with"]["sarif_file"] for step in steps if "upload-sarif" in step.get("uses", "")]
    assert sorted(tmp_path.glob("reports/*.sarif")) == sorted(tmp_path / each for each in uploaded) != []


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
