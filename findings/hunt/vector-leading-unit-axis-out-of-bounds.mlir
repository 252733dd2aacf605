// RUN: mlir-opt %s --test-vector-to-vector-lowering | mlir-opt
// Fault: miscompile: the target is undefined: vector.transfer_read is out of bounds, in vector.transfer_read at the compiler's output
// Title: Dropping a leading unit axis of a `transfer_read` drops its bounds check
// Cause: The pattern removes the axis with its `in_bounds` entry, even if that is false. An axis that the vector lacks must be in bounds, so a row that gave padding is now read.
// Where: CastAwayTransferReadLeadingOneDim, lib/Dialect/Vector/Transforms/VectorDropLeadUnitDim.cpp
// Likelihood: rare
// Needs: a transfer that starts past the end
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %t = [[2, 4], [2, 5], [2, 33]], %padding = 2, %row = 5
// Right: the source gives [[2, 2]]
// Wrong: the target is undefined: it reads row 5 of 3
// Guard: Drop only axes that are marked as in bounds.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/96218

func.func @f(%t: tensor<3x2xi32>, %padding: i32, %row: index) -> vector<1x2xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %t[%row, %c0], %padding : tensor<3x2xi32>, vector<1x2xi32>
  return %0 : vector<1x2xi32>
}
