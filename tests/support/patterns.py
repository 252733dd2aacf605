"""Judges patterns from text, without starting the command."""

import os
import tempfile
from functools import cache
from pathlib import Path

import pytest
from attrs import evolve

from support import compiler_for, tool, write_rules
from verify.frontends.pattern_files import read_patterns
from verify.frontends.rules.judge import Judge
from verify.prove.problem import Limits
from verify.run.loader import RuleFile, load
from verify.toolchain.companions import include_folders
from verify.toolchain.sources import PatternSource

DRR_PRELUDE = """include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"
class If<string test> : Constraint<CPred<test>>; class Call<string text> : NativeCodeCall<text>;
class Wrap<string flags = "none"> : ConstantEnumCase<Arith_IntegerOverflowAttr, flags>;
"""


def compiler_22():
    path = compiler_for("mlir-opt-22").path
    if not include_folders(path, tool("llvm-tblgen-22")):
        (pytest.fail if os.getenv("CI") else pytest.skip)("MLIR 22's headers are not installed")
    return path


@cache
def _read(name, text):
    compiler_22()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(text, encoding="utf-8")
        patterns, schemas = read_patterns(PatternSource(path, name, compiler_for("mlir-opt-22"), []))
        return RuleFile(path, name, patterns=patterns, schemas=schemas)


@cache
def _loaded(name, text, natives):
    with tempfile.TemporaryDirectory() as folder:
        companion = RuleFile(
            write_rules(Path(folder, "natives.py"), natives), "natives.py", schemas=_read(name, text).schemas
        )
        loaded = load(evolve(_read(name, text), companions=(companion,)))
    return list(zip(loaded.rules, loaded.infos, strict=True))


def _result(rule, info):
    """Higher ranks cost time in a loop over a shape, and show nothing more of a reader."""
    return next(Judge(rule, info, Limits(max_rank=2)).results())


def judged_patterns(name, text, natives=""):
    return [_result(*each) for each in _loaded(name, text, natives)]


def judged_among(name, prelude, patterns, wanted, natives=""):
    """The result of one of `patterns`. They are read together and once, since the tools take longer than a proof."""
    loaded = _loaded(name, prelude + "\n".join(patterns), natives)
    assert len(loaded) == len(patterns)
    return _result(*loaded[patterns.index(wanted)])


def judged_drr(text, natives="", among=(), includes=""):
    return judged_among("own.td", DRR_PRELUDE + includes, list(among) or [text], text, natives)


def outcome(result):
    """The kind of its fault or else its verdict, and then its reason."""
    return f"{result.counterexample.kind if result.counterexample else result.verdict}: {result.reason or ''}"
