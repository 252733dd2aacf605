// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is 2 in the source, and 5 in the target
// Title: A written vector is forwarded to a `transfer_read` inside `vector.mask`, whose padding is lost
// Cause: The test that a read gives what was written compares the mask operands of the two transfers, but does not ask whether a `vector.mask` surrounds them. A lane that is masked off then gets the written value in place of the padding. The fold on tensors and `--test-vector-transferop-opt` on memrefs both use that test. The description of `vector.mask` is vague about such a lane, and `--lower-vector-mask` gives it the padding.
// Where: checkSameValueRAW, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: a lane that is masked off is `%padding`
// Wrong: the target gives that lane of `%v`
// Guard: Decline if either transfer is inside a `vector.mask`.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/192966, https://github.com/llvm/llvm-project/pull/196608

func.func @f(%t: tensor<2xi32>, %v: vector<2xi32>, %padding: i32, %mask: vector<2xi1>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %w = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  %0 = vector.mask %mask { vector.transfer_read %w[%c0], %padding {in_bounds = [true]} : tensor<2xi32>, vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}
