"""`verify tv` and `verify opt`, beside the compiler alone on the same input."""

from __future__ import annotations

import random
from pathlib import Path

from bench.measuring import VERIFY, heading, measured, row
from bench.pairs import CASES
from verify.toolchain.compiler import find_compiler

TYPICAL_PAIR = tuple(CASES / "addi-nsw-constant-merge" / name for name in ("src.mlir", "ok.mlir"))
_OPS = ("addi", "xori", "muli", "subi", "xori")


def _function(name: str, ops: int, rng: random.Random) -> str:
    """A chain in which the canonicalizer changes about every third op."""
    lines = [f"%c{number} = arith.constant {number} : i32" for number in (0, 1, 2, 7)]
    for step in range(2, ops + 2):
        op = _OPS[step % len(_OPS)]
        operands = [
            f"%v{step - 1}",
            rng.choice([f"%v{step % 2}"] * 3 + ["%c1" if op == "muli" else "%c0", "%c7", "%c2"]),
        ]
        lines.append(f"%v{step} = arith.{op} {', '.join(rng.sample(operands, 2))} : i32")
    return "\n".join([f"func.func @{name}(%v0: i32, %v1: i32) -> i32 {{", *lines, f"return %v{ops + 1} : i32", "}\n"])


def _on_tensors(size: int) -> str:
    return f"""!t = tensor<{size}x{size}xi32>
func.func @f(%a: !t, %b: !t) -> !t {{
  %one = arith.constant dense<1> : !t
  %e = tensor.empty() : !t
  %0 = arith.muli %a, %one : !t
  %1 = linalg.transpose ins(%0 : !t) outs(%e : !t) permutation = [1, 0]
  %2 = linalg.transpose ins(%1 : !t) outs(%e : !t) permutation = [1, 0]
  %3 = linalg.matmul ins(%2, %b : !t, !t) outs(%a : !t) -> !t
  %4 = arith.divui %3, %b : !t
  return %4 : !t
}}
"""


def run(folder: Path) -> None:
    compiler, rng, file = find_compiler().path, random.Random(0), folder / "test.mlir"
    heading("Input", "`verify`", "`mlir-opt` alone")
    pair = measured(VERIFY, "tv", *TYPICAL_PAIR, "--no-cache", runs=7)
    row("`tv` on a typical pair", pair, measured(compiler, TYPICAL_PAIR[0]))
    inputs = {
        **{f"{n} functions of 8 ops": "".join(_function(f"f{i}", 8, rng) for i in range(n)) for n in (50, 500, 5000)},
        **{f"one function of {n} ops": _function("f", n, rng) for n in (100, 1000, 10_000)},
        **{f"a matmul and four other ops on {n}x{n}": _on_tensors(n) for n in (4, 4096)},
    }
    for title, text in inputs.items():
        file.write_text(text)
        ours = measured(VERIFY, "opt", file, "--no-cache", "--", "--canonicalize", runs=1 if len(text) > 100_000 else 3)
        row(f"`opt` on {title}", ours, measured(compiler, file, "--canonicalize"))
