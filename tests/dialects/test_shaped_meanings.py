"""The concrete meaning of each op of tensor and linalg agrees with `mlir-runner`, on random small tensors."""

import random
from functools import cache
from itertools import count, islice

import pytest
from attrs import frozen
from support import compiler_for
from support.ops import context
from support.running import printed_by

from verify.api import DYNAMIC, INDEX, integer_type, ranked_tensor_type
from verify.asm.literals import lane_text, nested
from verify.asm.printer import Printer
from verify.dialects import registry
from verify.dialects.tensor.cast import BitcastOp
from verify.dialects.tensor.gather import GatherOp
from verify.generate.instances import valid_model
from verify.ir.attributes import Attribute, Form
from verify.ir.elements import Element, Family
from verify.ir.types import Type
from verify.model.rewriter import create
from verify.reproduce.harness import LOWER_PACKS
from verify.semantics.execution import lone_run
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh

# MLIR cannot lower these.
WITHOUT_A_RUN = {GatherOp.name, BitcastOp.name}
WITH_ITS_LOOP = "tensor.parallel_insert_slice"
"""It is compared in `test_control_meanings.py`."""
_LINALG = ("fill", "copy", "transpose", "broadcast", "pack", "unpack")
"""The others are compared with what the compiler generalises them to."""
_SHAPED = [name for name in registry() if name.startswith("tensor.") or name.removeprefix("linalg.") in _LINALG]
OPS = [name for name in _SHAPED if name not in (*WITHOUT_A_RUN, WITH_ITS_LOOP) and "22" in registry()[name].releases]
CASES, MAX_ELEMENTS = 4, 36

TO_LOOPS = [
    "--transform-interpreter",
    "--test-transform-dialect-erase-schedule",
    "--one-shot-bufferize",
    "--convert-linalg-to-loops",
    "--memref-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
]


@frozen
class WithData(Model):
    """Every element is a number of its own, and none is poison. Sizes and indices are as the solver left them."""

    def value(self, symbol, args):
        if symbol.role is Role.BITS and (symbol.key, args) not in self.values:
            return random.Random(f"{symbol.key} {args}").randrange(-9999, 9999)
        return 0 if symbol.role is Role.ODDITY else Model.value(self, symbol, args)


def definition(name, tensor, type_):
    """A constant for an argument, cast to its type."""
    lanes = [lane_text(tensor.at(position), type_.element) for position in tensor.shape.positions()]
    if type_.is_scalar:
        return [f"{name} = arith.constant {lanes[0]} : {type_}"]
    sizes = [size.concrete() for size in tensor.shape.exact_sizes()]
    static = ranked_tensor_type(sizes, type_.element_type)
    return [
        f"{name}_data = arith.constant dense<{nested(lanes, sizes) if lanes else ''}> : {static}",
        f"{name} = tensor.cast {name}_data : {static} to {type_}",
    ]


def observations(name, tensor, type_, has_contents):
    """Lines that print the sizes and the elements of a value, and what we expect of them."""
    if type_.is_scalar:
        return [f"vector.print {name} : {type_}"], [tensor.only.bits.signed.term.param]
    sizes = [size.concrete() for size in tensor.shape.exact_sizes()]
    ranked = ranked_tensor_type([DYNAMIC] * len(sizes), type_.element_type)
    lines = [f"%seen = tensor.cast {name} : {type_} to {ranked}"]
    lines += [f"%n{number} = arith.constant {number} : index" for number in range(max([len(sizes), *sizes]))]
    for axis in range(len(sizes)):
        lines += [f"%size{axis} = tensor.dim %seen, %n{axis} : {ranked}", f"vector.print %size{axis} : index"]
    expected = list(sizes)
    for number, position in enumerate(tensor.shape.positions() if has_contents else ()):
        indices = ", ".join(f"%n{index}" for index in position.coordinates_in(tensor.shape))
        lines.append(f"%at{number} = tensor.extract %seen[{indices}] : {ranked}")
        lines.append(f"vector.print %at{number} : {type_.element_type}")
        expected.append(tensor.at(position).bits.signed.term.param)
    return lines, expected


def can_be_lowered(op, types):
    plain = all(
        not (type_.has_encoding | type_.is_vector | type_.element.is_float | type_.element.has_sign) for type_ in types
    )
    if op.name == "tensor.extract_slice" and op.type.rank < op.source.type.rank:
        # MLIR 22 runs out of memory in lowering some that drop an axis and have dynamic strides.
        return plain and op.strides.all(lambda stride: stride.is_literal)
    if op.name == "tensor.reshape":
        return plain and op.type.has_rank
    if op.name.endswith("pack"):
        return plain and op.tiles.size > 0 and all(type_.is_scalar | type_.has_static_shape for type_ in types)
    if op.name.endswith("_shape") and not op.reassociation:
        plain = plain and all(type_.is_scalar | type_.has_static_shape for type_ in types)
    return plain and (
        op.name != "tensor.expand_shape" or op.output_shape.map(lambda size: size.static) == op.type.shape
    )


def case(name, seed):
    def build():
        with context():
            op, run, printer = registry()[name].arbitrary(Fresh()), lone_run(), Printer()
            if len(op.results) != 1:
                return None
            [result] = run.run(op)
            printer.print(op)
            inputs = [(printer.name(value), run[value], value.type) for value in printer.arguments]
            counts = [tensor.shape.count.term.param for tensor in (result, *(each[1] for each in inputs))]
            if run.undefined or 0 in counts or counts[0] > MAX_ELEMENTS or max(counts) > 6 * MAX_ELEMENTS:
                return None
            if not can_be_lowered(op, [op.type, *(each[2] for each in inputs)]):
                return None
            prints, expected = observations(printer.name(op.result), result, op.type, name != "tensor.empty")
            return [*(line for each in inputs for line in definition(*each)), *printer.lines], prints, expected

    model = valid_model(name, "22", seed, defined=True, static=name.endswith("pack"))
    return model and run_concretely(build, WithData(model.values)).result


@cache
def outcomes():
    """For each op: the IR of each case, what we expect, and what the runner prints. They share one run."""
    cases = [(name, *each) for name in OPS for each in islice(filter(None, (case(name, n) for n in count())), CASES)]
    functions = [
        "\n".join([f"func.func @case{number}() {{", *lines, *prints, "return }"])
        for number, (_, lines, prints, _) in enumerate(cases)
    ]
    main = ["func.func @main() {", *(f"call @case{number}() : () -> ()" for number in range(len(cases))), "return }"]
    lowered = compiler_for("mlir-opt-22").run("\n".join([*functions, *main, LOWER_PACKS]), TO_LOOPS)
    assert lowered.succeeded, lowered.errors
    printed, by_op = iter(printed_by(lowered.output)), {name: [] for name in OPS}
    for name, lines, _, expected in cases:
        by_op[name].append(("\n".join(lines), expected, list(islice(printed, len(expected)))))
    return by_op


@pytest.mark.compiler
def test_meanings_agree_with_the_runner():
    for name, cases in outcomes().items():
        assert len(cases) == CASES, name
        for text, ours, real in cases:
            assert ours == real, text


def result_of(build):
    def run():
        with context() as state:
            op, execution = build(), lone_run()
            for each in state.inserted:
                execution.run(each)
            tensor = execution[op.result]
            lanes = [tensor.at(position).bits.signed.term.param for position in tensor.shape.positions()]
            return None if execution.undefined else ([size.concrete() for size in tensor.shape.exact_sizes()], lanes)

    return run_concretely(run, Model()).result


def constant(shape, element_type, numbers):
    def lane(offset):
        return Word.of(element_type.element.width, numbers[offset.concrete() % len(numbers)])

    return create(
        "arith.constant", Attribute(ranked_tensor_type(shape, element_type), integer(Form.DENSE), lane)
    ).result


@pytest.mark.parametrize(
    ("rows", "axes", "shape", "unique", "elements"),
    [
        ([2, 0], [1], [2, 2, 1], False, [2, 5, 0, 3]),
        ([2, 0], [1], [2, 2], True, [2, 5, 0, 3]),
        ([1, 1], [0], [2, 3], False, [3, 4, 5, 3, 4, 5]),
        ([1, 2, 0, 1], [0, 1], [2], True, [5, 1]),
        ([1, 1], [0], [2, 3], True, None),
        ([3, 0], [1], [2, 2], False, None),
    ],
)
def test_gather_picks_the_slices_that_its_description_gives(rows, axes, shape, unique, elements):
    def build():
        i32 = integer_type(32)
        source, indices = constant([2, 3], i32, range(6)), constant([2, len(axes)], INDEX, rows)
        return create("tensor.gather", ranked_tensor_type(shape, i32), source, indices, axes, unique)

    assert result_of(build) == (elements and (shape, elements))


def test_bitcast_keeps_the_shape_and_the_bits():
    def build():
        f32 = Type(Element(integer(Family.FIRST_FLOAT + [form.name for form in FORMATS].index("f32")), integer(32)))
        return create("tensor.bitcast", ranked_tensor_type([DYNAMIC], f32), constant([3], integer_type(32), bits))

    bits = [0x3F800000, -1, 0x7F800001]
    assert result_of(build) == ([3], bits)
