// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: BitCastOp::fold
// Without guard: none
// Fault: crash: getIntOrFloatBitWidth needs an integer or float type; got index
// Checked against the models of: 21
// Title: `vector.bitcast` of a splat of `index` crashes
// Cause: The fold asks for the bit width of `index`, which has none.
// Where: BitCastOp::fold, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a bitcast of `index`
// Compilers: 19 does not show it; 21 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it crashes: getIntOrFloatBitWidth needs an integer or float type; got index
// Guard: before line 6255: if (srcElemType.isIndex()) return {};
// Upstream: https://github.com/llvm/llvm-project/pull/183572

// CHECK-LABEL: func.func @BitCastOp__fold
// CHECK: return
func.func @BitCastOp__fold() -> vector<i64> {
  %cst = arith.constant dense<2> : vector<index>
  %0 = "vector.bitcast"(%cst) : (vector<index>) -> (vector<i64>)
  return %0 : vector<i64>
}
