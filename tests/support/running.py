"""Runs a module with `mlir-runner`."""

import platform
from pathlib import Path

from support import compiler_for, tool
from verify.toolchain.compiler import run_tool

# These instructions flush a subnormal bf16 to zero, and at -O0 LLVM aborts on some masks of AVX-512.
_EXACT_BF16 = ["--mattr=-avx512f,-avxneconvert"] * (platform.machine() == "x86_64")


def output_of(module, flags):
    """What its `main` prints, once `flags` have lowered it."""
    lowered = compiler_for("mlir-opt-22").run(module, flags)
    assert lowered.succeeded, lowered.errors
    runner = Path(tool("mlir-runner-22")).resolve()
    folder = runner.parents[1] / "lib"
    libraries = ",".join(str(min(folder.glob(f"libmlir_{name}_utils.so*"))) for name in ("runner", "c_runner"))
    libraries += f",{min(folder.glob('libmlir_apfloat_wrappers.so*'))}"
    options = ["-O0", "--entry-point-result=void", f"--shared-libs={libraries}", *_EXACT_BF16]
    ran = run_tool([str(runner), *options], lowered.output, 120)
    assert ran.succeeded, ran.errors
    return ran.output


def printed_by(module):
    """The integers that its `main` prints."""
    flags = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    return list(map(int, output_of(module, flags).split()))
