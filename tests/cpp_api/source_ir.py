"""Reads the functions of the pools into IR as a rule sees it, where each value is an `Input`."""

from functools import cache

from attrs import evolve, frozen
from support import compiler_for

from cpp_api import pools
from verify.asm.maps import read_map
from verify.asm.syntax import BlockSyntax, parse
from verify.asm.types import read_type
from verify.base.int64 import DYNAMIC, Int64
from verify.base.small_vector import SmallVector
from verify.dialects import registry
from verify.dialects.arith.constant import ConstantOp
from verify.frontends.functions.program import Program
from verify.frontends.functions.reader import FunctionReader
from verify.ir.affine import AffineExpr, AffineMap
from verify.ir.attributes import not_constant
from verify.ir.ssa import ROOT, Operation, Value
from verify.ir.types import ranked_tensor_type
from verify.semantics.execution import Takes
from verify.smt.terms.values import boolean, integer
from verify.symbolic.source import Input


@frozen(eq=False)
class Source:
    op: Operation | None
    value: Value
    unknowns: dict
    """What the model would otherwise leave open: which values have further uses."""


def affine_map(text):
    return _affine_map(read_map(text))


def _affine_map(map_):
    def result(expression):
        if not isinstance(expression, Leaf):
            return AffineExpr(integer(Kind.OTHER), integer(expression.lhs.number), integer(0))
        number, zero = integer(expression.number), integer(0)
        if expression.is_constant:
            return AffineExpr(integer(Kind.CONSTANT), zero, number)
        return AffineExpr(integer(Kind.DIM), number, zero)

    return AffineMap(Int64(map_.dimensions), SmallVector(map(result, map_.results)))


class _Generic:
    """A file's `linalg.generic` is otherwise read as another class than a rule's."""

    takes = registry()["linalg.generic"].takes

    @staticmethod
    def read(op):
        inputs, outputs = op.segments()
        maps = map(_affine_map, op.maps("indexing_maps"))
        reductions = [word == "reduction" for word in op.keywords("iterator_types", ("parallel", "reduction"))]
        return registry()["linalg.generic"].build(op.result_types, inputs, outputs, maps, reductions, op.block())


class _Constant:
    """A file may not have constants of every type that a rule's inputs may have."""

    takes, read = Takes.VALUES, ConstantOp.read


def _element_body(op):
    block = op.body.block
    [yielded] = block.yielded
    varies = any(yielded is argument for argument in block.arguments)
    table = Value(ranked_tensor_type([DYNAMIC] * len(block.arguments), yielded.type), "table")
    return ElementBody(boolean(not varies), yielded, table)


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
    classes = {
        **registry(),
        **dict.fromkeys((ConstantOp.name, *ConstantOp.read_as), _Constant),
        "linalg.generic": _Generic,
    }
    reader, [block] = FunctionReader(program, entry, classes, ()), entry.op.regions[0]
    values = {
        name: Input(read_type(type_), f"argument {number} of {entry.name}")
        for number, (name, type_) in enumerate(block.arguments)
    }
    for argument in values.values():
        argument.asked_constant = not_constant(argument.type)
    op, used = None, [name for each in block.ops if each.name == "other.use" for name in each.operands]
    for syntax in (each for each in block.ops[:-1] if each.name != "other.use"):
        op = reader.body([BlockSyntax([], [syntax])], values).nodes[0].op
        op.results = tuple(
            Input(result.type, f"{name} of {entry.name}")
            for name, result in zip(syntax.results, op.results, strict=True)
        )
        values.update(zip(syntax.results, op.results, strict=True))
        if op.name in ("tensor.pad", "tensor.generate"):
            op.fields["body"] = _element_body(op)
        for result in op.results:
            if isinstance(op, ConstantOp):
                result.asked_constant, result.is_of_another_dialect = op.value, syntax.name == "index.constant"
            else:
                result.producer = op
    unknowns = {f"other_uses({values[name].name})": True for name in used}
    if op is None:
        return Source(None, next(iter(values.values())), unknowns)
    op.label = ROOT
    unknowns |= {f"result {number} has no uses": name not in used for number, name in enumerate(syntax.results)}
    return Source(op, op.results[0], unknowns)
