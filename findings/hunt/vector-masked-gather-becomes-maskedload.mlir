// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.mask' op expects a MaskableOpInterface within the mask region
// Title: A contiguous `vector.gather` inside `vector.mask` becomes a `maskedload`, which cannot be masked
// Cause: The pattern replaces the gather where it stands, and does not ask whether a `vector.mask` surrounds it.
// Where: FoldContiguousGather, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a gather with contiguous offsets inside `vector.mask`
// Compilers: 19 does not show it; 22 shows it; main no longer admits it
// Right: the compiler finishes, and its output is valid
// Wrong: the region of `vector.mask` holds a `vector.maskedload`
// Guard: Do not rewrite a gather that is inside a `vector.mask`.
// Upstream: no report found

func.func @f(%m: memref<8xi32>, %i: index, %outer: vector<4xi1>, %inner: vector<4xi1>, %other: vector<4xi32>) -> vector<4xi32> {
  %offsets = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %0 = vector.mask %outer { vector.gather %m[%i] [%offsets], %inner, %other : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %0 : vector<4xi32>
}
