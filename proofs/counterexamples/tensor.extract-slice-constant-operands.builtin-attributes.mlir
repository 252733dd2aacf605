// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-slice-constant-operands (OpWithOffsetSizesAndStridesConstantArgumentFolder)
// Without guard: builtin-attributes
// Fault: crash: an empty optional must not be read
// Latent: a build without assertions may survive this
// Needs: foreign-constant
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @tensor_extract_slice_constant_operands
// CHECK: return
func.func @tensor_extract_slice_constant_operands(%x: tensor<2xi8>) -> tensor<1xi8> {
  %cst = "emitc.constant"() <{value = #emitc.opaque<"0">}> : () -> index
  %0 = tensor.extract_slice %x[%cst] [1] [1] : tensor<2xi8> to tensor<1xi8>
  return %0 : tensor<1xi8>
}
