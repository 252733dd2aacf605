// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: CanonicalizeContractAdd<AddIOp>::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 6 for 2
// Checked against the models of: 21
// Title: Folding an addition into `vector.contract` also replaces a factor that is its zero
// Cause: The zero accumulator is replaced wherever the contraction uses it, even where it is a factor too.
// Where: CanonicalizeContractAdd<AddIOp>::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: one zero as both factor and accumulator
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = [[2], [2]]
// Right: the source gives [[2], [2]]
// Wrong: the target gives [[6], [6]]; they first differ at [0, 0]: the source has 2 from %1[0, 0], and the target 6
// Guard: before line 1234: if (contractionOp.getKind() != CombiningKind::ADD || contractionOp.getAcc() == contractionOp.getLhs() || contractionOp.getAcc() == contractionOp.getRhs()) return vector::ContractionOp();
// Upstream: no report found

// CHECK-LABEL: func.func @CanonicalizeContractAdd_AddIOp___matchAndRewrite
// CHECK: vector.contract
// CHECK: arith.addi
// CHECK: {{^}}  }
func.func @CanonicalizeContractAdd_AddIOp___matchAndRewrite(%x: vector<2x1xi8>) -> vector<2x1xi8> {
  %cst = arith.constant dense<0> : vector<2x1xi8>
  %0 = "vector.contract"(%cst, %cst, %cst) <{indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = [#vector.iterator_type<parallel>, #vector.iterator_type<reduction>]}> : (vector<2x1xi8>, vector<2x1xi8>, vector<2x1xi8>) -> (vector<2x1xi8>)
  %1 = arith.addi %x, %0 : vector<2x1xi8>
  return %1 : vector<2x1xi8>
}
