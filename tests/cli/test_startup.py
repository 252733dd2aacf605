"""What a small command imports, and how often it starts the compiler. That is most of its time."""

import subprocess
import sys

import pytest
from support import ROOT, tool

from verify.dialects import registry
from verify.ods.snapshot import has_schema

PAIR = [ROOT / "tests/cases/wrong/addi-nsw-constant-merge" / name for name in ("src.mlir", "ok.mlir")]
NEVER = {"z3", "rich", "sympy", "logging", "verify.api", "verify.cpp.code", "verify.reproduce.exhibits"}
PATTERN = """
pdl.pattern @own{0} : benefit(1) {{
  %type = pdl.type
  %x = pdl.operand : %type
  %op = pdl.operation "arith.{1}"(%x, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
  pdl.rewrite %op {{
    pdl.replace %op with (%x : !pdl.value)
  }}
}}
"""
PROBE = """
import atexit, sys
from verify.cli.main import main

def note(event, arguments):
    if event in ("subprocess.Popen", "os.fork"):
        print("event", event, file=sys.stderr, flush=True)

sys.addaudithook(note)
atexit.register(lambda: print(*(f"module {name}" for name in sys.modules), sep="\\n", file=sys.stderr))
main()
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def probed(*arguments, compiler="mlir-opt-22"):
    done = python(PROBE, *arguments, "--no-cache", "-j1", "--mlir-opt", tool(compiler))
    lines = [line.partition(" ") for line in done.stderr.splitlines()]
    events, modules = ([name for kind, _, name in lines if kind == own] for own in ("event", "module"))
    return done.stdout, (events.count("subprocess.Popen"), events.count("os.fork")), set(modules)


def dialects(modules):
    return {name.split(".")[2] for name in modules if name.startswith("verify.dialects.") and name.count(".") == 3}


@pytest.mark.compiler
def test_a_small_pair_needs_two_runs_of_the_compiler_and_few_modules():
    output, processes, modules = probed("tv", *PAIR)
    assert "1 proved" in output
    assert processes == (2, 1)
    assert not modules & {*NEVER, "verify.run.loader", "verify.dialects.custom"}
    assert dialects(modules) <= {"arith", "func", "memref"}


@pytest.mark.compiler
@pytest.mark.parametrize("compiler", ["mlir-opt-19", "mlir-opt-22"])
def test_pdl_files_share_their_runs_and_their_worker_and_keep_their_lines(compiler, tmp_path):
    files = [tmp_path / f"{number}.mlir" for number in range(3)]
    for number, (file, op) in enumerate(zip(files, ("andi", "ori", "addi"), strict=True)):
        file.write_text(PATTERN.format(number, op))
    output, processes, modules = probed("check", *files, "--json", compiler=compiler)
    assert all(f'"{file}:2"' in output for file in files)
    assert processes == (3, 1)
    assert not modules & NEVER
    assert "tosa" not in dialects(modules)


def test_an_op_is_found_whatever_was_asked_for_before():
    """Each in a fork of a process that has imported none. One is in the package of another dialect."""
    names = [*list(registry())[::40], "tensor.pack", "arith.subui_extended"]
    code = """
import os, sys
from verify.dialects import registry
for name in sys.argv[1:]:
    if not os.fork():
        os._exit(print(registry()[name].name, flush=True) or 0)
    os.wait()
"""
    assert python(code, *names).stdout.split() == names
    assert all(map(has_schema, registry()))
