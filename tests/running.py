"""Runs a module with `mlir-runner`."""

from pathlib import Path

from support import compiler_for, tool

from verify.toolchain.compiler import run_tool


def printed_by(module):
    """The integers that its `main` prints."""
    lowered = compiler_for("mlir-opt-22").run(
        module, ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    )
    assert lowered.succeeded, lowered.errors
    runner = Path(tool("mlir-runner-22")).resolve()
    library = min((runner.parents[1] / "lib").glob("libmlir_c_runner_utils.so*"))
    ran = run_tool([str(runner), "-O0", "--entry-point-result=void", f"--shared-libs={library}"], lowered.output, 120)
    assert ran.succeeded, ran.errors
    return list(map(int, ran.output.split()))
