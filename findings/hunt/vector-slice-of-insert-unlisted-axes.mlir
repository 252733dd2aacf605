// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: miscompile: result 0 at [0, 1] is 11.0 in the source, and -1.0 in the target
// Title: `vector.extract_strided_slice` of an insert ignores the axes that it takes whole
// Cause: The fold checks that the slice lies within the inserted vector only along the axes that have an offset. It takes the others whole, and the inserted vector may be shorter there.
// Where: foldExtractStridedOpFromInsertChain, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [[2.0, 3.0, 4.0, 5.0], [6.0, 7.0, 8.0, 9.0], [10.0, 11.0, 12.0, 13.0], [14.0, 15.0, 16.0, 17.0]]
// Right: the source gives [[-1.0, 11.0, 12.0, 13.0], [-1.0, 15.0, 16.0, 17.0]]
// Wrong: the target gives [[-1.0, -1.0, -1.0, -1.0], [-1.0, -1.0, -1.0, -1.0]]
// Runner: at [0, 1] the source prints 11 and the target -1.
// Guard: Check each axis without an offset too, as a slice from 0 of its whole length.
// Upstream: no report found

func.func @f(%v: vector<4x4xf32>) -> vector<2x4xf32> {
  %column = arith.constant dense<-1.0> : vector<2x1xf32>
  %0 = "vector.insert_strided_slice"(%column, %v) <{offsets = [2, 0], strides = [1, 1]}> : (vector<2x1xf32>, vector<4x4xf32>) -> vector<4x4xf32>
  %1 = "vector.extract_strided_slice"(%0) <{offsets = [2], sizes = [2], strides = [1]}> : (vector<4x4xf32>) -> vector<2x4xf32>
  return %1 : vector<2x4xf32>
}
