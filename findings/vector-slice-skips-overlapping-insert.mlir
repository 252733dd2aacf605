// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: miscompile: result 0 at [2] is 4 in the source, and 5 in the target
// Title: `vector.extract_strided_slice` looks past an insert that overlaps its end
// Cause: The fold takes an insert to be disjoint from the slice whenever the slice starts before it, however long the slice is.
// Where: foldExtractStridedOpFromInsertChain, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the last two elements are those of `%b`
// Wrong: the target gives `%a`
// Guard: Take the two to be disjoint only if one ends before the other starts.
// Upstream: no report found

func.func @f(%v: vector<8xi32>, %a: vector<4xi32>, %b: vector<2xi32>) -> vector<4xi32> {
  %0 = "vector.insert_strided_slice"(%a, %v) <{offsets = [0], strides = [1]}> : (vector<4xi32>, vector<8xi32>) -> vector<8xi32>
  %1 = "vector.insert_strided_slice"(%b, %0) <{offsets = [2], strides = [1]}> : (vector<2xi32>, vector<8xi32>) -> vector<8xi32>
  %2 = "vector.extract_strided_slice"(%1) <{offsets = [0], sizes = [4], strides = [1]}> : (vector<8xi32>) -> vector<4xi32>
  return %2 : vector<4xi32>
}
