"""Each symbolic reading of an integer op agrees with its concrete meaning, on every input of up to three bits.

The ops of the index dialect mean what these do.
"""

from functools import cache
from itertools import product

import pytest
from support import compiler_for
from support.evaluation import evaluator
from support.running import printed_by

from verify.api import I1, OverflowFlags
from verify.base.context import entered
from verify.base.int64 import Int64
from verify.dialects import registry
from verify.dialects.arith.constant import ConstantOp
from verify.dialects.arith.float_base import FloatOp
from verify.ir.attributes import Attribute
from verify.ir.elements import Element
from verify.ir.ssa import Workspace
from verify.ir.types import Type
from verify.semantics.execution import lone_run
from verify.smt.solvers.solver import Answer, IncrementalSolver
from verify.smt.terms import dag as t
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.terms.values import Int
from verify.smt.terms.words import Word
from verify.smt.theories.bits import bit, bit_definitions
from verify.smt.theories.bitvectors import BitVectorWriter
from verify.smt.theories.bounded import flattened
from verify.smt.theories.lemmas import lemmas
from verify.smt.theories.smtlib import IntegerWriter

OPS = [
    name for name, op in registry().items() if name.startswith("arith.") and not issubclass(op, FloatOp | ConstantOp)
]
WIDTHS = range(4)
WIDTH, OTHER_WIDTH = (t.apply(Symbol(Key(name), Role.WIDTH, low=0, high=WIDTHS[-1])) for name in ("width", "other"))
A, B = (t.apply(Symbol(Key(name), Role.BITS), WIDTH) for name in "ab")
OPTION = t.apply(Symbol(Key("option"), Role.CHOICE, low=0, high=9))
"""The op's flags, its predicate or its condition."""
VARIABLES = (WIDTH, OTHER_WIDTH, A, B, OPTION)
OPTIONS = {"overflow_flags": 4, "exact": 2, "non_neg": 2, "predicate": 10, "condition": 2}


def points(name):
    fields = registry()[name].signature
    options = range(next((count for field, count in OPTIONS.items() if field in fields), 1))
    is_cast = "input" in fields
    for width in WIDTHS:
        numbers = range(-(1 << width >> 1), max(1 << width >> 1, 1))
        yield from product([width], WIDTHS if is_cast else [0], numbers, [0] if is_cast else numbers, options)


def meaning(name, width, other_width, a, b, option):
    """Whether the op is undefined, then whether each result is poison, and its bits as an unsigned number."""

    def run():
        with entered(Workspace(registry=registry())):
            execution, cls = lone_run(), registry()[name]
            type_, other = (Type(Element(I1.element.family, Int(bits))) for bits in (width, other_width))

            def constant(of, raw):
                op = ConstantOp.build(Attribute.uniform(of, Word(of.element.width, raw)))
                execution.run(op)
                return op.result

            x, y, chosen = constant(type_, Int(a)), constant(type_, Int(b)), Int(option)
            given = dict.fromkeys(("lhs", "input", "true_value"), x) | dict.fromkeys(("rhs", "false_value"), y)
            given |= {
                "overflow_flags": OverflowFlags(chosen % 2 == 1, chosen >= 2),
                "exact": chosen == 1,
                "non_neg": chosen == 1,
                "predicate": Int64(chosen),
                "condition": constant(I1, chosen),
            }
            result_type = {"type_": other} if "input" in cls.signature else {}
            op = cls.build(**result_type, **{field: given[field] for field in cls.signature})
            lanes = [tensor.only for tensor in execution.run(op)]
            return [execution.undefined.term, *(x.term for lane in lanes for x in (lane.poison, lane.bits.unsigned))]

    return run_concretely(run, Model()).result


@cache
def table(name):
    """Its symbolic meaning, and its concrete one at each point."""
    concrete = {point: [term.param for term in meaning(name, *map(t.const, point))] for point in points(name)}
    return meaning(name, *VARIABLES), concrete


def at(point):
    return t.and_(*(t.eq(variable, t.const(value)) for variable, value in zip(VARIABLES, point, strict=True)))


def gives(terms, values):
    pairs = zip(terms, values, strict=True)
    return t.and_(*(t.eq(term, t.truth(value) if term.is_bool else t.const(value)) for term, value in pairs))


def check_integers_and_lemmas(terms, concrete):
    facts = lemmas([*terms, *lemmas(terms, products=False)])
    evaluate = evaluator([*terms, *facts], VARIABLES)
    for point, expected in concrete.items():
        assert evaluate(*point) == [*expected, *[True] * len(facts)], point
    # A proof is sound if the query that the solver gets still has each true run as a model.
    solver = IncrementalSolver(IntegerWriter(), 10**8)
    solver.add(t.and_(*facts))
    for point in list(concrete)[:: len(concrete) // 8]:
        assert solver.satisfiable([at(point), gives(terms, concrete[point])]) is Answer.SAT, point


def check_bits(terms, concrete):
    numbers = [place for place, term in enumerate(terms) if not term.is_bool]
    places = list(product(numbers, range(WIDTHS[-1] + 1)))
    definitions = bit_definitions([*terms, *(t.congruent(WIDTH, terms[place], A) for place in numbers)])
    evaluate = evaluator([*(bit(terms[place], t.const(i)) for place, i in places), *definitions], VARIABLES)
    for point, expected in concrete.items():
        assert evaluate(*point) == [*(expected[place] >> i & 1 for place, i in places), *[True] * len(definitions)]


def check_bit_vectors(terms, concrete):
    last = list(concrete)[-1]
    wrong = t.or_(*(t.and_(at(point), t.not_(gives(terms, values))) for point, values in concrete.items()))
    for formula, answer in ((wrong, Answer.UNSAT), (t.and_(at(last), gives(terms, concrete[last])), Answer.SAT)):
        solver = IncrementalSolver(BitVectorWriter(), 10**8, "QF_BV")
        assert solver.satisfiable([flattened(formula).formula]) is answer


CHECKS = (check_integers_and_lemmas, check_bits, check_bit_vectors)


@pytest.mark.parametrize("name", OPS)
def test_each_reading_agrees_with_the_concrete_meaning(name):
    for check in CHECKS:
        check(*table(name))


@pytest.mark.parametrize("check", CHECKS)
def test_a_reading_of_another_op_does_not(check):
    with pytest.raises(AssertionError):
        check(table("arith.shrui")[0], table("arith.shrsi")[1])


BORROW = """
module attributes {hal.executable.target = #hal.executable.target<"llvm-cpu", "any", {}>} {
  func.func @subtract(%x: i8, %y: i8) -> (i8, i1) {
    %difference, %borrow = arith.subui_extended %x, %y : i8, i1
    return %difference, %borrow : i8, i1
  }
}
"""
CALL = """
func.func @case{0}() {{
  %x = arith.constant {1} : i8
  %y = arith.constant {2} : i8
  %both = llvm.call @subtract(%x, %y) : (i8, i8) -> !llvm.struct<(i8, i1)>
  %difference = llvm.extractvalue %both[0] : !llvm.struct<(i8, i1)>
  %borrow = llvm.extractvalue %both[1] : !llvm.struct<(i8, i1)>
  vector.print %difference : i8
  vector.print %borrow : i1
  return
}}
"""


@pytest.mark.compiler
def test_the_op_that_only_main_has_agrees_with_the_runner():
    """Main lowers it, and release 22 runs that."""
    lowered = compiler_for("iree-opt").run(BORROW, ["--iree-convert-to-llvm"]).output
    function = lowered[lowered.index("llvm.func") : lowered.rindex("}")]
    pairs = list(product((0, 1, -1, 127, -128, 37, -90), repeat=2))
    cases = "".join(CALL.format(number, *pair) for number, pair in enumerate(pairs))
    calls = "".join(f"call @case{number}() : () -> ()\n" for number in range(len(pairs)))
    printed = printed_by(f"{function}{cases}func.func @main() {{\n{calls}return\n}}")
    results = (meaning("arith.subui_extended", *map(t.const, (8, 0, *pair, 0))) for pair in pairs)
    assert [number % 256 for number in printed] == [term.param for terms in results for term in terms[2::2]]
