// RUN: mlir-opt %s --math-expand-ops
// Fault: crash: the compiler crashes: SIGSEGV
// Title: The expansion of `math.ctlz` crashes on `index`
// Cause: It asks for the width of the element type, and `index` has none.
// Where: convertCtlzOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: rare
// Needs: `ctlz` of an `index`
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Right: the pass leaves the op alone
// Wrong: the compiler crashes
// Guard: Expand only for an integer type.
// Upstream: https://github.com/llvm/llvm-project/issues/179847, https://github.com/llvm/llvm-project/pull/181539

func.func @f(%arg0: index) -> index {
  %0 = math.ctlz %arg0 : index
  return %0 : index
}
