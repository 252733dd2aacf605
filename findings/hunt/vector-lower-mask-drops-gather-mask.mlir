// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(lower-vector-mask))" | mlir-opt
// Fault: miscompile: result 0 at [0] is 7 in the source, and 3 in the target
// Title: Lowering `vector.mask` around a gather discards the gather's own mask
// Cause: The new gather takes the mask of the `vector.mask` in place of its own, and loses its `pass_thru` too. A lane that only its own mask turned off is then loaded.
// Where: MaskedGatherOpPattern, lib/Dialect/Vector/Transforms/LowerVectorMask.cpp
// Likelihood: rare
// Needs: a gather inside `vector.mask` whose own mask is not all set
// Compilers: 19 shows it; 22 shows it; main no longer admits it
// Input: %t = [2, 3], %outer = [true]
// Right: the source gives [7]
// Wrong: the target gives [3]
// Guard: Gather under both masks, and keep `pass_thru` in the lanes that only the gather's own turns off.
// Upstream: no report found

func.func @f(%t: tensor<2xi32>, %outer: vector<1xi1>) -> vector<1xi32> {
  %c0 = arith.constant 0 : index
  %offsets = arith.constant dense<1> : vector<1xi32>
  %none = arith.constant dense<false> : vector<1xi1>
  %other = arith.constant dense<7> : vector<1xi32>
  %0 = vector.mask %outer { vector.gather %t[%c0] [%offsets], %none, %other : tensor<2xi32>, vector<1xi32>, vector<1xi1>, vector<1xi32> into vector<1xi32> } : vector<1xi1> -> vector<1xi32>
  return %0 : vector<1xi32>
}
