"""What the generator learns from the real compiler's rewrites."""

from collections import Counter
from random import Random

import pytest
from support import compiler_for

from verify.hunt.novelty import features
from verify.hunt.screening import Screen
from verify.hunt.steering import Steering
from verify.ods.snapshot import schemas_of_release
from verify.run.functions.opt import given_command

pytestmark = pytest.mark.compiler


def chains_after(text, ops, flag, dialect):
    """How often each chain of ops is generated, once `text` has gone through the pass."""
    compiler = compiler_for("mlir-opt-22")
    screen = Screen(compiler, given_command([flag], compiler), lambda: None)
    screen.transform(trials := screen.read([text]))
    steering = Steering(Random(0), schemas_of_release("22"), [dialect], is_of_folds=flag == "--canonicalize")
    steering.learn(ops, features(trials[0]), new=[])
    return Counter(each.ops for _ in range(5) for each in steering.programs(128, room=128))


def test_a_pair_that_is_rewritten_together_is_built_again_and_with_other_makers():
    text = """func.func @f(%m: memref<4xi32>) -> vector<2xi32> {
      %c0 = arith.constant 0 : index
      %0 = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
      %1 = vector.load %0[%c0] : memref<2xi32, strided<[1]>>, vector<2xi32>
      return %1 : vector<2xi32>
    }"""
    pair = ("memref.subview", "vector.load")
    chains = chains_after(text, pair, "--fold-memref-alias-ops", "vector")
    assert chains[pair] >= 15
    assert len({ops for ops in chains if ops[0].startswith("memref.") and ops[1:] == pair[1:]}) >= 8


@pytest.mark.parametrize(("number", "is_pattern"), [(7, True), (0, False)])
def test_two_ops_that_each_fold_by_themselves_are_no_pattern(number, is_pattern):
    text = f"""func.func @f(%x: i32) -> i32 {{
      %c = arith.constant {number} : i32
      %0 = arith.subi %x, %c : i32
      %1 = arith.addi %0, %c : i32
      return %1 : i32
    }}"""
    pair = ("arith.subi", "arith.addi")
    assert (chains_after(text, pair, "--canonicalize", "arith")[pair] >= 15) == is_pattern
