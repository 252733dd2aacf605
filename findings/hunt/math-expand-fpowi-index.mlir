// RUN: mlir-opt %s --math-expand-ops
// Fault: invalid-ir: the pass builds invalid IR: 'arith.sitofp' op operand #0 must be signless-fixed-width-integer-like, but got 'index'
// Title: The expansion of `math.fpowi` builds `sitofp` of an `index`
// Cause: An exponent that is not constant is converted with `arith.sitofp`, which does not take the `index` that `fpowi` admits.
// Where: convertFPowIOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: rare
// Needs: an exponent of the type `index`
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it builds an `arith.sitofp` of an `index`
// Guard: Cast the exponent to an integer first, or leave the op alone.
// Upstream: no report found

func.func @f(%arg0: index, %arg1: f32) -> f32 {
  %0 = math.fpowi %arg1, %arg0 : f32, index
  return %0 : f32
}
