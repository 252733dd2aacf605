"""Judges patterns from text, without starting the command."""

import tempfile
from pathlib import Path

from support import compiler_for, tool, write_rules

from verify.prove.judge import Judge
from verify.run.loader import RuleFile, load
from verify.run.pattern_files import with_patterns

DRR_PRELUDE = """include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"
class If<string test> : Constraint<CPred<test>>; class Call<string text> : NativeCodeCall<text>;
class Wrap<string flags = "none"> : ConstantEnumCase<Arith_IntegerOverflowAttr, flags>;
"""


def compiler_22():
    tool("llvm-tblgen-22")
    return compiler_for("mlir-opt-22").path


def judged_patterns(name, text, natives=""):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(text, encoding="utf-8")
        files = [RuleFile(path, name), RuleFile(write_rules(Path(folder, "natives.py"), natives), "natives.py")]
        files, errors = with_patterns(files, compiler_22(), [])
        assert not errors, errors[0].reason
        loaded = load(files[0])
    return [next(Judge(rule, info).results()) for rule, info in zip(loaded.rules, loaded.infos, strict=True)]


def judged_drr(text, natives=""):
    [result] = judged_patterns("own.td", DRR_PRELUDE + text, natives)
    return result


def outcome(result):
    """The kind of its fault or else its verdict, and then its reason."""
    return f"{result.counterexample.fault if result.counterexample else result.verdict}: {result.reason or ''}"
