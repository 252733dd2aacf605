"""Runs a module with `mlir-runner`."""

from pathlib import Path

from support import compiler_for, tool

from verify.toolchain.compiler import run_tool


def output_of(module, flags):
    """What its `main` prints, once `flags` have lowered it."""
    lowered = compiler_for("mlir-opt-22").run(module, flags)
    assert lowered.succeeded, lowered.errors
    runner = Path(tool("mlir-runner-22")).resolve()
    folder = runner.parents[1] / "lib"
    libraries = ",".join(str(min(folder.glob(f"libmlir_{name}_utils.so*"))) for name in ("runner", "c_runner"))
    ran = run_tool([str(runner), "-O0", "--entry-point-result=void", f"--shared-libs={libraries}"], lowered.output, 120)
    assert ran.succeeded, ran.errors
    return ran.output


def printed_by(module):
    """The integers that its `main` prints."""
    flags = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    return list(map(int, output_of(module, flags).split()))
