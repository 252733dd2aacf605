"""The generator and the mutations, with the real compiler as their judge."""

import os
import re
import subprocess
import sys
from functools import cache
from random import Random

import pytest
from support import ROOT, compiler_for

from verify.asm.syntax import parse
from verify.dialects import registry
from verify.generate.programs.cookbook import NEVER_ALONE, RECIPES
from verify.generate.programs.generator import can_build, dialect_of, generate, op_weights
from verify.generate.programs.mutations import mutated
from verify.generate.programs.plain_types import PlainType
from verify.generate.programs.specimen import Specimen
from verify.ods.snapshot import core_schemas, schemas_of_release
from verify.toolchain.batch import GENERIC, run_together

SCHEMAS = schemas_of_release("22")
DIALECTS = sorted({dialect_of(name) for name, schema in SCHEMAS.items() if can_build(schema)})


def programs(weights, count, seed=0):
    rng = Random(seed)
    return [generate(rng, SCHEMAS, weights) for _ in range(count)]


def read(texts):
    return [piece.ran for piece in run_together(compiler_for("mlir-opt-22"), texts, GENERIC)]


@pytest.mark.compiler
@pytest.mark.parametrize("dialect", DIALECTS)
def test_nearly_all_are_valid_and_each_op_is_built(dialect):
    weights = op_weights(SCHEMAS, [dialect])
    own = [name for name in weights if dialect_of(name) == dialect]
    made = programs(weights, 150) + [each for name in own for each in programs({name: 1}, 4, seed=name)]
    valid = [each for each, ran in zip(made, read([each.text for each in made]), strict=True) if ran.succeeded]
    assert len(valid) >= 0.95 * len(made)
    assert {*own} & {*registry()} <= {name for each in valid for name in each.ops}


def test_each_recipe_is_of_an_op():
    assert [name for name in (*RECIPES, *NEVER_ALONE) if not core_schemas(name)] == []


@pytest.mark.parametrize(
    "boundary",
    [
        *(r"\bi1\b", "i128", "index", r"[<x]0x", r"[<x]1x", r"\?x", r"\[\d\]x", "ub.poison", r"dense<-?\d+>"),
        *(r"\((%v\d+), \1\)", "-2147483648 : i32", "2147483647 : i32", "-0.0", "nsw", "nuw", "nnan", "isExact"),
    ],
)
def test_it_leans_on_boundaries(boundary):
    assert re.search(boundary, arith_text())


@cache
def arith_text():
    return "".join(each.text for each in programs(op_weights(SCHEMAS, ["arith"]), 1000))


def test_it_builds_chains_and_loop_nests():
    made = programs(op_weights(SCHEMAS, ["scf"]), 200)
    assert any(re.search(r"scf\.for [^}]*scf\.for ", each.text) for each in made)
    assert {1, 2, 3, 4} <= {len(each.ops) for each in made}


def test_the_programs_do_not_depend_on_pythons_hashes():
    script = (
        "import sys; sys.path[:0] = ['tests', 'tests/generate']\n"
        "from test_programs import *\n"
        "print([each.text for each in programs(op_weights(SCHEMAS, DIALECTS), 400)])"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


SEED = """
func.func @f(%t: tensor<8x4xi32>, %m: memref<8x4xi32>, %x: i32, %y: i32) -> i32 {
  %c7 = arith.constant 7 : i32
  %view = memref.subview %m[0, 0] [2, 4] [1, 1] : memref<8x4xi32> to memref<2x4xi32, strided<[4, 1]>>
  %part = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<8x4xi32> to tensor<2x4xi32>
  affine.for %i = 0 to 2 {
    affine.store %x, %view[%i, 0] : memref<2x4xi32, strided<[4, 1]>>
  }
  %0 = arith.subi %x, %y : i32
  %1 = arith.addi %0, %c7 : i32
  return %1 : i32
}
"""


@cache
def valid_mutants():
    specimen, rng = Specimen.of(parse(read([SEED])[0].output), "f"), Random(0)
    texts = [mutated(specimen, rng, SCHEMAS, daring=1).text for _ in range(1500)]
    return "".join(piece.ran.output for piece in run_together(compiler_for("mlir-opt-22"), texts, []))


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("what", "sign"),
    [
        ("a width", "memref<8x4xi8>"),
        ("a shape", r"memref<\?x4xi32>"),
        ("a constant", "arith.constant -2147483648 : i32"),
        ("a flag", "overflow<nsw>"),
        ("all flags and constants at once", r"2147483647 : i32[^@]*subi.*overflow<nuw>.*\n.*addi.*overflow<nuw>"),
        ("a stride", r"extract_slice.* \[2, 4\] \[[^1], 1\]"),
        ("a bound", "affine.for %arg. = 0 to [^2]"),
        ("the order of operands", "arith.subi %arg3, %arg2"),
        ("an op for its sibling", "arith.muli"),
        ("poison for an operand", "ub.poison"),
    ],
)
def test_a_mutation_changes(what, sign):
    assert not re.search(sign, SEED)
    assert re.search(sign, valid_mutants())


@pytest.mark.parametrize("text", ["i1", "f8E4M3FN", "tensor<?x0xindex>", "vector<[4]x2xbf16>", "memref<f32>"])
def test_a_type_is_read_as_it_is_printed(text):
    assert str(PlainType.parse(text)) == text


@pytest.mark.parametrize("text", ["!acme.thing", "tensor<*xi8>", "memref<2xi8, 1>", "tensor<2xi8", "f31", "i0"])
def test_another_type_is_not_read(text):
    assert PlainType.parse(text) is None


@pytest.mark.compiler
def test_the_body_that_a_named_op_implies_is_not_mutated():
    text = """func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
      %0 = linalg.add ins(%a, %b : tensor<2xi32>, tensor<2xi32>) outs(%b : tensor<2xi32>) -> tensor<2xi32>
      return %0 : tensor<2xi32>
    }"""
    specimen, rng = Specimen.of(parse(read([text])[0].output), "f"), Random(0)
    mutants = [mutated(specimen, rng, SCHEMAS, daring=1) for _ in range(200)]
    bodies = {
        tuple((each.name, *each.operands) for each in op.children())
        for mutant in (specimen, *mutants)
        for op in mutant.body.ops
        if op.regions
    }
    assert len(bodies) == 1 < len({each.text for each in mutants})


@pytest.mark.compiler
def test_a_mutant_has_no_cache_of_the_maps_that_it_had():
    text = """func.func @f(%a: tensor<1x8x1xf32>, %k: tensor<2x1x1xf32>, %o: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
      %0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
        ins(%a, %k : tensor<1x8x1xf32>, tensor<2x1x1xf32>) outs(%o : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
      return %0 : tensor<1x4x1xf32>
    }"""
    printed = read([text])[0].output
    assert "memoized" in printed
    assert "memoized" not in mutated(Specimen.of(parse(printed), "f"), Random(0), SCHEMAS, daring=1).text
