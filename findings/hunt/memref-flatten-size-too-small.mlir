// RUN: mlir-opt %s --flatten-memref | mlir-opt
// Fault: miscompile: the target is undefined: an access is out of bounds, in memref.load at the compiler's output
// Title: `--flatten-memref` makes a view too short if the axes interleave
// Cause: The flat size is the greatest product of a size and its stride. That falls short of the last element if the axes interleave or overlap, and it can overflow where no element's position does.
// Where: getLinearizedMemRefOffsetAndSize, lib/Dialect/MemRef/Utils/MemRefUtils.cpp
// Likelihood: rare
// Needs: strides whose axes interleave or overlap
// Compilers: 19 lacks the pass; 22 shows it; main shows it
// Input: %m = [[2, 4, 6], [5, 7, 2]]
// Right: the source gives 2
// Wrong: the target is undefined: it loads element 7 of a view of 6, although at the right address
// Guard: Take 1 plus the sum of `(size - 1) * stride` for the flat size, or 0 if the memref is empty.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/138922

func.func @f(%m: memref<2x3xi32, strided<[3, 2]>>) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = memref.load %m[%c1, %c2] : memref<2x3xi32, strided<[3, 2]>>
  return %0 : i32
}
