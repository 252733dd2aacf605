"""Reduction reaches the exact minimum, and findings of one cause are told from those of two."""

import re
import textwrap

import pytest
from support import ROOT, compiler_for

from verify.base.faults import Fault
from verify.base.needs import Need
from verify.frontends.functions.commands import Stage
from verify.generate.programs.simplifications import op_count
from verify.hunt.causes import Cause
from verify.hunt.judging import Judge
from verify.hunt.needs import needs_in
from verify.hunt.reducing import Reproducer, reduced
from verify.run.functions.opt import given_command
from verify.run.functions.validating import Settings

pytestmark = pytest.mark.compiler

CASES = ROOT / "tests" / "cases"


def smallest(text, *flags):
    """The reduced program, in the compiler's own syntax, and its cause."""
    compiler = compiler_for("mlir-opt-22")
    judge = Judge(compiler, given_command(flags or ["--canonicalize"], compiler), Settings(1, 19), lambda: None)
    judge.screen.transform(trials := judge.screen.read([text]))
    name = re.findall(r"func.func @(\w+)", text)[0]
    [symptom, *_], _ = judge.symptoms(trials[0], judge.changed_pair(trials[0], name))
    found = reduced(Reproducer(trials[0], name, symptom), judge, lambda: True)
    result = judge.confirmed(found.trial, name, symptom)
    assert result.kind is symptom.kind
    return result.code.strip(), Cause.of(symptom, found.trial, judge.command), op_count(found.specimen)


def test_a_miscompile_inside_a_loop_loses_all_that_is_around_it():
    code, _, ops = smallest("""
        func.func private @unused()
        func.func @f(%v: vector<4xindex>, %n: index, %m: memref<?xf32>, %x: f32) -> (f32, vector<4xindex>) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %r:2 = scf.for %i = %c1 to %c2 step %c1 iter_args(%s = %x, %w = %v) -> (f32, vector<4xindex>) {
            %0 = arith.index_cast %w : vector<4xindex> to vector<4xi16>
            %1 = arith.index_cast %0 : vector<4xi16> to vector<4xindex>
            %2 = arith.xori %1, %v : vector<4xindex>
            %3 = arith.negf %s : f32
            scf.yield %3, %2 : f32, vector<4xindex>
          }
          return %r#0, %r#1 : f32, vector<4xindex>
        }""")
    assert ops == 2
    assert code == textwrap.dedent("""\
        func.func @f(%arg0: index) -> index {
          %0 = arith.index_cast %arg0 : index to i32
          %1 = arith.index_cast %0 : i32 to index
          return %1 : index
        }""")


def test_invalid_ir_keeps_just_the_dynamic_size_that_it_needs():
    code, cause, _ = smallest("""
        func.func @f(%a: tensor<3x?xi128>, %b: tensor<3x?xi128>) -> tensor<3x?xi128> {
          %0 = arith.addi %a, %b overflow<nsw> : tensor<3x?xi128>
          %1 = arith.xori %0, %0 : tensor<3x?xi128>
          return %1 : tensor<3x?xi128>
        }""")
    assert cause.kind is Fault.INVALID_IR
    assert code == textwrap.dedent("""\
        func.func @f(%arg0: tensor<?xi32>) -> tensor<?xi32> {
          %0 = arith.xori %arg0, %arg0 : tensor<?xi32>
          return %0 : tensor<?xi32>
        }""")


def round_trip(cast, narrow):
    return f"""func.func @f(%n: index) -> index {{
      %0 = arith.{cast} %n : index to {narrow}
      %1 = arith.{cast} %0 : {narrow} to index
      return %1 : index
    }}"""


def test_one_rewrite_is_one_cause_and_another_is_another():
    signed, unsigned = (smallest(round_trip(*each))[1] for each in (("index_cast", "i8"), ("index_castui", "i1")))
    other = smallest((CASES / "wrong" / "addi-nsw-constant-merge" / "src.mlir").read_text())[1]
    assert signed.is_same_as(unsigned)
    assert not signed.is_same_as(other)


def test_a_crash_is_one_cause_under_any_pass_that_reaches_it():
    text = (CASES / "crash" / "arith-addui-extended-poison" / "input.mlir").read_text()
    first, second = (smallest(text, flag)[1] for flag in ("--canonicalize", "--int-range-optimizations"))
    other = smallest((CASES / "crash" / "arith-uitofp-zero-width" / "input.mlir").read_text())[1]
    assert (first.kind, other.kind) == (Fault.CRASH, Fault.CRASH)
    assert first.is_same_as(second)
    assert not first.is_same_as(other)


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("tensor<10x20xi32> 0x7FC00000 : f32 9000000000 : i64 array<i64: -9223372036854775808>", []),
        ('"ub.poison"() : () -> tensor<2x0xi8>', [Need.POISON, Need.EMPTY]),
        ("4294967297 : index", [Need.HUGE]),
        ("affine_map<(d0) -> (d0 + 4294967297)>", [Need.HUGE]),
        ('tensor<2xi0, "x">', [Need.I0, Need.ENCODING]),
    ],
)
def test_the_odd_things_in_a_text(text, needs):
    assert needs_in(text) == set(needs)


@pytest.mark.parametrize(
    ("flag", "testing"),
    [
        ("-canonicalize", "--canonicalize=max-iterations=100 test-convergence"),
        ("--canonicalize=top-down=false", "--canonicalize=top-down=false max-iterations=100 test-convergence"),
        (
            "-p=builtin.module(cse,canonicalize)",
            "-p=builtin.module(cse,canonicalize{max-iterations=100 test-convergence})",
        ),
        ("--canonicalize=max-iterations=1", "--canonicalize=max-iterations=1"),
        ("--remove-dead-values=canonicalize", "--remove-dead-values=canonicalize"),
    ],
)
def test_each_canonicalizer_is_asked_whether_it_converges(flag, testing):
    assert Stage((flag,)).testing_convergence(True).flags == (testing,)
    assert compiler_for("mlir-opt-22").run("", [testing]).succeeded


def test_a_fault_of_one_op_does_not_hide_a_pattern_that_has_the_op():
    of_one = (ROOT / "findings" / "cpp" / "complex-sub-negative-zero.mlir").read_text()
    of_two = (CASES / "wrong" / "complex-add-cancels-sub" / "src.mlir").read_text()
    first, second = smallest(of_one)[1], smallest(of_two)[1]
    assert first.rewrite.removed < second.rewrite.removed
    assert not first.is_same_as(second)
    assert not first.may_explain(second)


def test_one_complaint_about_an_odd_input_is_one_cause_in_any_op():
    text = """func.func @f(%n: index) -> index {
      %least = arith.constant -9223372036854775808 : index
      %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%least)[%n]
      return %0 : index
    }"""
    first, second = smallest(text)[1], smallest(text.replace("apply", "max").replace("s0)>", "s0, s0 * 3)>"))[1]
    assert first.rewrite.removed.isdisjoint(second.rewrite.removed)
    assert first.is_same_as(second)


def test_one_wrong_type_is_one_cause_whichever_op_takes_it():
    text = """func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
      %zero = arith.constant dense<0> : tensor<2xi32>
      %0 = math.fpowi %x, %zero : tensor<2xf32>, tensor<2xi32>
      return %0 : tensor<2xf32>
    }"""
    clamped = text.replace("return %0", "%1 = math.clampf %0 to [%x, %x] : tensor<2xf32>\nreturn %1")
    first, second = (smallest(each, "--test-math-algebraic-simplification")[1] for each in (text, clamped))
    assert first.claim != second.claim
    assert first.is_same_as(second)
