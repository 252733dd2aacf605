// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: CanonicalizeContractAdd<AddIOp>::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 32 for 2
// Checked against the models of: 21
// Title: An addition is folded into a `vector.contract` that does not add
// Cause: The other operand of a sum becomes the accumulator of a contraction, even one that multiplies or takes a maximum.
// Where: CanonicalizeContractAdd<AddIOp>::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = 2, %y = [2, 2], %z = [2, 2]
// Right: the source gives 2
// Wrong: the target gives 32
// Guard: before line 1234: if (contractionOp.getKind() != CombiningKind::ADD || contractionOp.getAcc() == contractionOp.getLhs() || contractionOp.getAcc() == contractionOp.getRhs()) return vector::ContractionOp();
// Upstream: no report found

// CHECK-LABEL: func.func @CanonicalizeContractAdd_AddIOp___matchAndRewrite
// CHECK: vector.contract
// CHECK: arith.addi
// CHECK: {{^}}  }
func.func @CanonicalizeContractAdd_AddIOp___matchAndRewrite(%x: i8, %y: vector<2xi8>, %z: vector<2xi8>) -> i8 {
  %c0 = arith.constant 0 : i8
  %0 = "vector.contract"(%y, %z, %c0) <{indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = [#vector.iterator_type<reduction>], kind = #vector.kind<mul>}> : (vector<2xi8>, vector<2xi8>, i8) -> (i8)
  %1 = arith.addi %x, %0 : i8
  return %1 : i8
}
