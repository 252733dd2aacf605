"""How the time of `verify opt` grows with the number of loops, stores or calls in one function."""

from __future__ import annotations

import json
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from bench.measuring import VERIFY, heading, measured, row

SIZES = (20, 200, 2000)
_TIMEOUT = 300
_NESTED = "functions that call each other"


def _loop(n: int) -> str:
    return f"""%v{n + 1} = scf.for %i = %lower to %upper step %step iter_args(%sum = %v{n}) -> i32 {{
  %same = arith.addi %sum, %zero : i32
  %next = arith.muli %same, %v0 : i32
  scf.yield %next : i32
}}"""


def _store(n: int) -> str:
    return f"""%at{n} = arith.constant {n} : index
%same{n} = arith.addi %v{n}, %zero : i32
memref.store %same{n}, %buffer[%at{n}] : memref<?xi32>
%v{n + 1} = arith.muli %v{n}, %v0 : i32"""


def _call(n: int) -> str:
    return f"%same{n} = arith.addi %v{n}, %zero : i32\n%v{n + 1} = func.call @next(%same{n}) : (i32) -> i32"


_STEPS: dict[str, tuple[Callable[[int], str], str]] = {
    "loops": (_loop, ", %lower: index, %upper: index, %step: index"),
    "stores": (_store, ", %buffer: memref<?xi32>"),
    "chained calls": (_call, ""),
}
"""The canonicalizer folds an `x + 0` in each step. With the arguments that the steps need."""


def _nested_calls(size: int) -> str:
    """Each function calls the one before it, and each is changed."""
    own = "func.func @f{n}(%v0: i32) -> i32 {{\n%zero = arith.constant 0 : i32\n{step}\nreturn %v1 : i32\n}}\n"
    chain = (own.format(n=n + 1, step=_call(0).replace("@next", f"@f{n}")) for n in range(size))
    return "".join(["func.func private @f0(i32) -> i32\n", *chain])


def function(kind: str, size: int) -> str:
    if kind == _NESTED:
        return _nested_calls(size)
    step, arguments = _STEPS[kind]
    head = ["func.func private @next(i32) -> i32", f"func.func @f(%v0: i32{arguments}) -> i32 {{"]
    body = ["%zero = arith.constant 0 : i32", *map(step, range(size)), f"return %v{size} : i32"]
    return "\n".join([*head, *body, "}\n"])


def _seconds(file: Path) -> float | str:
    """Of checking the functions, since starting up would hide how the time grows. Or a verdict that is no proof."""
    command = VERIFY, "opt", file, "--json", "--no-cache", "--timeout", _TIMEOUT, "--", "--canonicalize"
    results = json.loads(measured(*command, runs=1, statuses=(0, 1, 3)).output)["results"]
    failures = (f"{each['verdict']}: {each['reason']}" for each in results if each["verdict"] != "proved")
    return next(failures, None) or sum(float(each["seconds"]) for each in results)


def run(folder: Path, sizes: tuple[int, ...] = SIZES) -> None:
    heading("A program of", *map(str, sizes), "Growth")
    file = folder / "scaled.mlir"
    for kind in (*_STEPS, _NESTED):
        times = []
        for size in sizes:
            file.write_text(function(kind, size), encoding="utf-8")
            times.append(_seconds(file))
        growth = (f"{b / a:.1f}" for a, b in pairwise(times) if isinstance(a, float) and isinstance(b, float))
        row(kind, *(f"{each:.2f} s" if isinstance(each, float) else each for each in times), ", ".join(growth))
