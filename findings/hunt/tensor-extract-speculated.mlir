// RUN: mlir-opt %s --loop-invariant-code-motion
// Fault: miscompile: the target is undefined: tensor.extract is out of bounds, in tensor.extract at the compiler's output
// Title: Code motion hoists a `tensor.extract` that is out of bounds from a loop that does not run
// Cause: The op is `Pure`, so it may be speculated at any index. Its description is silent on an index out of bounds, but it bufferizes to a `memref.load`, which is then undefined.
// Where: Tensor_ExtractOp, include/mlir/Dialect/Tensor/IR/TensorOps.td
// Likelihood: rare
// Needs: an index that is in bounds only if the loop runs
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %n = 0, %t = a tensor of shape 0, %init = 2
// Right: the source gives 2
// Wrong: the target is undefined: tensor.extract is out of bounds
// Guard: Make the op speculatable only if its indices are known to be in bounds.
// Upstream: no report found

func.func @f(%n: index, %t: tensor<?xi32>, %init: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %init) -> (i32) {
    %first = tensor.extract %t[%c0] : tensor<?xi32>
    %sum = arith.addi %a, %first : i32
    scf.yield %sum : i32
  }
  return %0 : i32
}
