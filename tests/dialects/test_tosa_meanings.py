"""Each tosa op's concrete meaning agrees with `mlir-runner`, wherever it is defined."""

import random
import re
import struct
from functools import cache, partial
from itertools import permutations
from math import inf, nan, prod

import pytest
from attrs import evolve
from support.examples import WITH_EXAMPLES
from support.running import output_of

from verify.api import DYNAMIC, integer_type, ranked_tensor_type
from verify.asm.printer import Printer
from verify.base.context import entered
from verify.base.releases import RELEASE, ordinal
from verify.dialects import registry
from verify.ir.attributes import Attribute, Form
from verify.ir.elements import Element, Family
from verify.ir.ssa import Workspace, workspace
from verify.ir.types import Type
from verify.model.rewriter import create
from verify.semantics.execution import lone_run
from verify.smt.terms.floats import Float
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word

pytestmark = pytest.mark.compiler

OPS = [name for name, op in registry().items() if name.startswith("tosa.") and "22" in op.releases]
OPS = [name for name in OPS if not registry()[name].is_constant_like and name not in WITH_EXAMPLES]

PIPELINE = (
    "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,"
    "tosa-to-arith{include-apply-rescale=true},convert-elementwise-to-linalg),"
    "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,expand-strided-metadata,"
    "lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)"
)
FLOATS = [
    0.0,
    -0.0,
    0.5,
    -0.5,
    1.5,
    2.5,
    -2.5,
    0.49999997,
    -1.0,
    3.75,
    127.5,
    -128.6,
    3e9,
    -3e38,
    1e-40,
    inf,
    -inf,
    nan,
]
INTEGERS, NUMBERS = ["i8", "i32"], ["i8", "i32", "f32", "f64"]


def scalar_type(name):
    if name.startswith("i"):
        return integer_type(int(name[1:]))
    index = [form.name for form in FORMATS].index(name)
    return Type(Element(integer(Family.FIRST_FLOAT + index), integer(FORMATS[index].width)))


def encoded(element, value):
    code = {"f32": "<f", "f64": "<d"}.get(element)
    return int.from_bytes(struct.pack(code, value), "little") if code else value


class Case:
    """Builds one op on random constants."""

    def __init__(self, rng):
        self.rng = rng
        self.shape = rng.choice([[12], [4, 3], [3, 4], [2, 3, 2]])

    def type(self, element, shape):
        return ranked_tensor_type(shape, scalar_type(element))

    def vague(self, element, shape):
        return self.type(element, [self.rng.choice([size, size, DYNAMIC]) for size in shape])

    def bits(self, element):
        if element.startswith("f"):
            return encoded(element, self.rng.choice([*FLOATS, self.rng.uniform(-9, 9)]))
        half = 1 << (int(element[1:]) - 1)
        return self.rng.choice([0, 1, -1, 2, 3, 6, -7, -half, half - 1, self.rng.randrange(-half, half)])

    def constant(self, element, shape, values):
        type_ = self.type(element, shape)
        lanes = [Word.of(type_.element.width, value) for value in values]
        form = Form.DENSE if len(lanes) > 1 else Form.UNIFORM
        return create("arith.constant", Attribute(type_, integer(form), lambda at: lanes[at.concrete()])).result

    def operand(self, element, shape, bits=None):
        """A cast hides the constant from the folds, and some of its sizes from the lowering."""
        values = [(bits or self.bits)(element) for _ in range(prod(shape))]
        return create("tensor.cast", self.vague(element, shape), self.constant(element, shape, values)).result

    def elementwise(self, name, result, *inputs, extra=(), last_bits=None):
        """On each axis, some operand may have a size of 1."""
        narrow = [self.rng.randrange(len(inputs) + 1) if len(inputs) > 1 else None for _ in self.shape]
        operands = [
            self.operand(
                element,
                [1 if which == number else size for size, which in zip(self.shape, narrow, strict=True)],
                last_bits if number == len(inputs) - 1 else None,
            )
            for number, element in enumerate(inputs)
        ]
        return create(name, self.type(result, self.shape), *operands, *extra)

    def mul(self, element, result, shift):
        return self.elementwise("tosa.mul", result, element, element, extra=[self.constant("i8", [1], [shift])])

    def negate(self, element, *zero_points):
        extra = [self.constant(element, [1], [point]) for point in zero_points]
        return self.elementwise("tosa.negate", element, element, extra=extra)

    def clamp(self, element, ignores_nan):
        limits = [
            Attribute.uniform(scalar_type(element), Word.of(int(element[1:]), encoded(element, value)))
            for value in (0, 3)
        ]
        return self.elementwise("tosa.clamp", element, element, extra=[*limits, ignores_nan])

    def shift(self, name, element, *extra):
        def amount(_):
            return self.rng.randrange(int(element[1:]))

        return self.elementwise(name, element, element, element, extra=extra, last_bits=amount)

    def intdiv(self, element):
        def divisor(_):
            return self.rng.choice([1, 2, -2, 3, -7])

        return self.elementwise("tosa.intdiv", element, element, element, last_bits=divisor)

    def reshape(self, shape, inferred):
        sizes = [-1 if axis == inferred else size for axis, size in enumerate(shape)]
        return create("tosa.reshape", self.type("i32", shape), self.operand("i32", self.shape), sizes)

    def transpose(self, perms):
        source = self.operand("i32", [2, 3, 4][: len(perms)])
        return create("tosa.transpose", self.type("i32", [source.type.shape[i] for i in perms]), source, perms)


def recipes(name):
    """A method of `Case` and its arguments, for each way in which the op is tried."""
    short = name.removeprefix("tosa.")
    if "shift" in short:
        rounding = [(False,), (True,)] if short.startswith("arithmetic") else [()]
        return [(Case.shift, name, element, *extra) for element in INTEGERS for extra in rounding]
    if short in ("maximum", "minimum"):
        return [(partial(Case.elementwise, extra=[mode]), name, e, e, e) for e in NUMBERS for mode in (False, True)]
    special = {
        "mul": [(Case.mul, e, e, 0) for e in NUMBERS]
        + [(Case.mul, "i8", "i32", 0), (Case.mul, "i32", "i32", 3), (Case.mul, "i32", "i32", 33)],
        "negate": [(Case.negate, e, 0, 0) for e in NUMBERS] + [(Case.negate, "i8", 5, -9)],
        "clamp": [(Case.clamp, e, mode) for e in NUMBERS for mode in (False, True)],
        "intdiv": [(Case.intdiv, "i32"), (Case.intdiv, "i64")],
        "select": [(Case.elementwise, name, e, "i1", e, e) for e in NUMBERS],
        "cast": [(Case.elementwise, name, a, b) for a, b in permutations(["i1", *NUMBERS], 2)],
        "reshape": [(Case.reshape, [12], 0), (Case.reshape, [2, 6], 1), (Case.reshape, [3, 1, 4], None)],
        "transpose": [(Case.transpose, perms) for perms in ([1, 0], [1, 2, 0], [2, 0, 1])],
    }
    if short in special:
        return special[short]
    by_prefix = {"logical": ["i1"] * 2, "bitwise": INTEGERS} | dict.fromkeys(
        ("ceil", "floor", "reciprocal"), NUMBERS[2:]
    )
    arity, compares = len(registry()[name].signature), "equal" in short or short == "greater"
    elements = by_prefix.get(short.partition("_")[0], NUMBERS)
    return [(Case.elementwise, name, "i1" if compares else e, *[e] * arity) for e in elements]


def printing(result, name):
    """Shows the bits of each element as an `i64`."""
    width = result.type.element.width.concrete()
    plain, wide = (result.type.with_element_type(integer_type(bits)) for bits in (width, 64))
    return [
        f"%bits = arith.bitcast {name} : {result.type} to {plain}",
        *([f"%wide = arith.extui %bits : {plain} to {wide}"] if width < 64 else []),
        f"%any = tensor.cast {'%wide' if width < 64 else '%bits'} : {wide} to tensor<*xi64>",
        "call @printMemrefI64(%any) : (tensor<*xi64>) -> ()",
    ]


def comparable(bits, type_):
    element = type_.element
    word = Word.of(element.width, bits)
    return "NaN" if element.is_float and Float(element.float_format, word).is_nan else word.unsigned.term.param


def built(rng, method, *arguments):
    """The body of a function that prints the op's result, and our own shape and elements. Poison is `None`."""
    workspace().inserted = ops = []
    op = method(Case(rng), *arguments)
    run, printer = lone_run(), Printer()
    run.mode = evolve(run.mode, unrolls=1 << 12)
    for each in ops:
        [tensor] = run.run(each)
        printer.print(each)
    assert not run.undefined
    lanes = [tensor.at(position) for position in tensor.shape.positions()]
    sizes = [size.concrete() for size in tensor.shape.exact_sizes()]
    values = [None if lane.poison else comparable(lane.bits.raw, op.type) for lane in lanes]
    return [*printer.lines, *printing(op.result, printer.name(op.result))], op.type, sizes, values


def executed(bodies, pipeline=PIPELINE):
    """The sizes and elements that each body prints. They share one run, since each process takes a while."""
    functions = ["\n".join([f"func.func @case{i}() {{", *body, "return }"]) for i, body in enumerate(bodies)]
    main = ["func.func @main() {", *(f"call @case{i}() : () -> ()" for i in range(len(bodies))), "return }"]
    declaration = "func.func private @printMemrefI64(tensor<*xi64>) attributes {llvm.emit_c_interface}"
    program = "\n".join([declaration, *functions, *main])
    output = output_of(program, [f"--pass-pipeline={pipeline}"])
    tensors = re.findall(r"sizes = (\[.*?\]).*?data =([^U]*)", output)
    return [[[int(number) for number in re.findall(r"-?\d+", text)] for text in parts] for parts in tensors]


@cache
def outcomes():
    """For each op: what we give and what the runner gives, case by case."""

    def compare():
        with entered(Workspace(registry=registry())):
            cases = [
                (name, *built(random.Random(f"{name} {number}"), *recipe))
                for name in OPS
                for number, recipe in enumerate(recipes(name))
            ]
            by_op = {name: [] for name in OPS}
            for case, (real_sizes, real) in zip(cases, executed([case[1] for case in cases]), strict=True):
                name, body, type_, sizes, ours = case
                seen = [own if own is None else comparable(bits, type_) for own, bits in zip(ours, real, strict=True)]
                by_op[name].append(("\n".join(body), (sizes, ours), (real_sizes, seen)))
            return by_op

    return run_concretely(compare, Model({(RELEASE.key, ()): ordinal("22")})).result


@pytest.mark.parametrize("name", OPS)
def test_meaning_agrees_with_the_runner(name):
    cases = outcomes()[name]
    assert sum(value is not None for _, (_, values), _ in cases for value in values) >= 24
    for text, ours, real in cases:
        assert ours == real, text
