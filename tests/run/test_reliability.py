"""Workers that fail, Ctrl-C, and the same results however the work is spread."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import tool, verify, verify_json, write_rules

FAILING = """
    import multiprocessing, signal, time

    @fold("arith.addi")
    def fails(op):
        if guard("first", is_zero(op.rhs)):
            if not is_zero(op.rhs):
                FAILURE
            if guard("second", is_zero(op.rhs)):
                return op.lhs

    @fold("arith.ori")
    def other(op):
        return op.lhs if is_zero(op.rhs) else None
    """


@pytest.mark.parametrize(
    ("failure", "verdict", "reason"),
    [
        ("time.sleep(600)", "unknown", "no answer within 3 s"),
        ("signal.raise_signal(signal.SIGSEGV)", "error", "killed by SIGSEGV"),
        ("signal.raise_signal(signal.SIGKILL)", "error", "may be for lack of memory"),
        ("bytearray(1 << 60)", "error", "MemoryError"),
    ],
)
def test_a_worker_that_fails_costs_one_result(failure, verdict, reason, tmp_path):
    write_rules(tmp_path / "rules.py", FAILING.replace("FAILURE", failure))
    _, results = verify_json("check", "rules.py", "--timeout", "3", cwd=tmp_path)
    found = [(each["without_guard"], each["verdict"]) for each in results]
    assert found == [(None, "proved"), ("first", verdict), ("second", "proved"), (None, "proved")]
    assert reason in results[1]["reason"]


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.compiler
@pytest.mark.parametrize("command", ["check", "opt"])
def test_ctrl_c_leaves_nothing_behind(command, tmp_path):
    spinning = 'Path("pid").write_text(f"{multiprocessing.current_process().pid}\\n"); time.sleep(600)'
    write_rules(tmp_path / "rules.py", "\n    from pathlib import Path" + FAILING.replace("FAILURE", spinning))
    (tmp_path / "t.mlir").write_text("// RUN: mlir-opt %s -cse\nfunc.func @f() { return }\n")
    waiting = f"echo $$ > '{tmp_path}/pid'; exec sleep 600"
    script = f'#!/bin/sh\ncase "$*" in *-cse*) {waiting};; esac\nexec {tool("mlir-opt-22")} "$@"\n'
    (tmp_path / "slow-opt").write_text(script)
    (tmp_path / "slow-opt").chmod(0o755)
    arguments = ["rules.py"] if command == "check" else ["t.mlir", "--mlir-opt", "./slow-opt"]
    line = [sys.executable, "-m", "verify", command, *arguments, "--export", "out", "--timeout", "600"]
    run = subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while not (pid := tmp_path / "pid").exists() or not pid.read_text().endswith("\n"):
        assert run.poll() is None
        time.sleep(0.05)
    os.killpg(run.pid, signal.SIGINT)
    # Were it to wait for the work, this would take ten minutes.
    assert (run.communicate(timeout=60)[1], run.returncode) == ("", 130)
    assert not is_running(int(pid.read_text()))
    assert not list(tmp_path.glob("out/*"))
    assert not list(Path(os.environ["VERIFY_CACHE"]).glob(f"*/.{run.pid}*"))


def test_results_do_not_depend_on_the_workers_or_the_load(tmp_path):
    def outcome(folder, *options):
        done = verify(
            "all", "-k", "arith.subi-subi", "--no-cache", "--json", "--export", folder, *options, cwd=tmp_path
        )
        results = [each | {"seconds": 0} for each in json.loads(done.stdout.replace(f"{folder}/", ""))["results"]]
        return results, {path.name: path.read_text() for path in (tmp_path / folder).iterdir()}

    # Sixteen workers starve each other.
    alone = outcome("alone", "-j1")
    assert alone[1]
    assert outcome("crowded", "-j16") == alone
