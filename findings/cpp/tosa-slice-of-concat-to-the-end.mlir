// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ConcatSliceOptimization::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must be defined; got a tosa.slice does not fit
// Checked against the models of: 21
// Title: `tosa.slice` of a concat takes the size -1 as a number
// Cause: A size of -1, which means all that is left, is added to the start, so the slice seems to lie in the first input.
// Where: ConcatSliceOptimization::matchAndRewrite, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Input: %x = [2], %y = [2]
// Right: the source gives [2, 2]
// Wrong: the target is undefined: a tosa.slice does not fit
// Guard: before line 696: if (llvm::any_of(sliceSizes, [](int64_t size) { return size < 0; })) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ConcatSliceOptimization__matchAndRewrite
// CHECK: tosa.concat
// CHECK: tosa.const_shape
// CHECK: tosa.const_shape
// CHECK: tosa.slice
// CHECK: {{^}}  }
func.func @ConcatSliceOptimization__matchAndRewrite(%x: tensor<1xi8>, %y: tensor<1xi8>) -> tensor<2xi8> {
  %0 = "tosa.concat"(%x, %y) <{axis = 0 : i32}> : (tensor<1xi8>, tensor<1xi8>) -> (tensor<2xi8>)
  %1 = "tosa.const_shape"() <{values = dense<0> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %2 = "tosa.const_shape"() <{values = dense<-1> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %3 = tosa.slice %0, %1, %2 : (tensor<2xi8>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xi8>
  return %3 : tensor<2xi8>
}
