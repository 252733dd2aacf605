// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.cast-pad (FoldTargetTensorCast)
// Without guard: cast-runs
// Fault: miscompile: the target must be defined; got a tensor.pad does not fit
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = [2, 2]
// %y = 2
// %runs = false, so the source is defined
// the target is undefined: a tensor.pad does not fit

// CHECK-LABEL: func.func @tensor_cast_pad
// CHECK: tensor.pad
// CHECK: scf.if
// CHECK: {{^}}  }
func.func @tensor_cast_pad(%x: tensor<?xi8>, %y: i8, %runs: i1, %otherwise0: tensor<2xi8>) -> tensor<2xi8> {
  %1 = tensor.pad %x low[0] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<?xi8> to tensor<?xi8>
  %chosen0 = scf.if %runs -> (tensor<2xi8>) {
    %2 = tensor.cast %1 : tensor<?xi8> to tensor<2xi8>
    scf.yield %2 : tensor<2xi8>
  } else {
    scf.yield %otherwise0 : tensor<2xi8>
  }
  return %chosen0 : tensor<2xi8>
}
