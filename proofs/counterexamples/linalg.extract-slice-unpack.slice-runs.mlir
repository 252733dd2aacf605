// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: slice-runs
// Fault: miscompile: the target must be defined; got tensor.extract_slice is out of bounds
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = [[2, 2]]
// %y = [2]
// %runs = false, so the source is defined
// the target is undefined: tensor.extract_slice is out of bounds

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: linalg.unpack
// CHECK: scf.if
// CHECK: {{^}}  }
func.func @linalg_extract_slice_unpack(%x: tensor<1x2xi8>, %y: tensor<?xi8>, %runs: i1, %otherwise0: tensor<2xi8>) -> tensor<2xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<1x2xi8> -> tensor<?xi8>
  %chosen0 = scf.if %runs -> (tensor<2xi8>) {
    %1 = tensor.extract_slice %0[0] [2] [1] : tensor<?xi8> to tensor<2xi8>
    scf.yield %1 : tensor<2xi8>
  } else {
    scf.yield %otherwise0 : tensor<2xi8>
  }
  return %chosen0 : tensor<2xi8>
}
