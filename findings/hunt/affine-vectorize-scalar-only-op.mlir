// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: invalid-ir: the pass builds invalid IR: 'affine.min' op operand #0 must be variadic of index, but got 'vector<4xindex>'
// Title: Affine vectorization gives vector operands to ops that take only scalars
// Cause: Any op without regions is rebuilt on vectors under the same name, even one such as `affine.min` that has no vector form.
// Where: widenOp, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'affine.min' op operand #0 must be variadic of index, but got 'vector<4xindex>'
// Guard: Widen only ops that are `Vectorizable`.
// Upstream: no report found

func.func @f(%n: index, %m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %0 = affine.min affine_map<()[s0] -> (s0, 8)>()[%n]
    affine.store %0, %m[%i] : memref<4xindex>
  }
  return
}
