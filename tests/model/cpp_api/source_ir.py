"""Reads the functions of the pools into IR as a rule sees it, where each value is an `Input`."""

from functools import cache
from unittest.mock import patch

from attrs import evolve, frozen
from support import compiler_for

from cpp_api import pools
from verify.asm.maps import read_map
from verify.asm.syntax import parse
from verify.asm.types import read_type
from verify.base.unknowns import Unknown
from verify.dialects import registry
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.ir.attributes import not_constant
from verify.ir.ssa import ROOT, Operation, Value
from verify.semantics.execution import Takes
from verify.smt.terms.symbols import Key
from verify.symbolic.source import Input


@frozen(eq=False)
class Source:
    op: Operation | None
    value: Value
    unknowns: dict
    """What the model would otherwise leave open: which values have further uses."""


def affine_map(text):
    return read_map(text)


@cache
def _program():
    texts = list(pools.VALUES | pools.INDEX_VALUES | pools.OPS)
    module = "\n".join(text.replace("@f", f"@f{number}") for number, text in enumerate(texts))
    done = compiler_for("mlir-opt-22").run(module, ["--mlir-print-op-generic", "--allow-unregistered-dialect"])
    assert done.succeeded, done.errors
    program = Program(evolve(parse(done.output), resources=pools.RESOURCES), "pools")
    return program, dict(zip(texts, program.definitions, strict=True))


@cache
def source(text):
    program, entries = _program()
    entry = entries[text]
    reader, [block] = FunctionReader(program, entry, registry(), ()), entry.op.regions[0]
    values = {
        name: Input(read_type(type_), f"argument {number} of {entry.name}")
        for number, (name, type_) in enumerate(block.arguments)
    }
    for argument in values.values():
        argument.asked_constant = not_constant(argument.type)
    op, used = None, [name for each in block.ops if each.name == "other.use" for name in each.operands]
    for syntax in (each for each in block.ops[:-1] if each.name != "other.use"):
        # A file may not have constants of every type that a rule's inputs may have.
        with patch.object(Takes, "covers", lambda *_: True):
            op = reader._node(syntax, values, False).op
        op.results = tuple(
            Input(result.type, f"{name} of {entry.name}")
            for name, result in zip(syntax.results, op.results, strict=True)
        )
        values.update(zip(syntax.results, op.results, strict=True))
        for result in op.results:
            if op.is_constant_like:
                result.asked_constant, result.constant_op = op.constant_result(), op
            else:
                result.producer = op
    unknowns = {Key("other_uses", values[name].name): True for name in used}
    if op is None:
        return Source(None, next(iter(values.values())), unknowns)
    op.label = ROOT
    unknowns |= {
        Key(Unknown.WIRING, f"result {number}", "has no uses"): name not in used
        for number, name in enumerate(syntax.results)
    }
    return Source(op, op.results[0], unknowns)
