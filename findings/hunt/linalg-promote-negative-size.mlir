// RUN: mlir-opt %s --transform-interpreter
// Fault: invalid-ir: the pass builds invalid IR: expected non-function type
// Title: `structured.promote` allocates a buffer of a negative static size
// Cause: A constant size of the subview goes into the type of the new buffer, without a test of its sign.
// Where: allocBuffer, lib/Dialect/Linalg/Transforms/Promotion.cpp
// Likelihood: contrived
// Needs: undefined-source, a negative size
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it allocates a `memref<-4xi8>`, which cannot be read back
// Guard: Allocate a dynamic size if the constant is negative.
// Upstream: no report found

func.func @f(%arg0: memref<?x?xf32, strided<[?, 1], offset: ?>>, %arg1: f32, %arg2: index, %arg3: index) {
  %c-1 = arith.constant -1 : index
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[%arg3, %arg3] [%c1, %c-1] [%arg2, %arg2] : memref<?x?xf32, strided<[?, 1], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  linalg.fill ins(%arg1 : f32) outs(%subview : memref<?x?xf32, strided<[?, ?], offset: ?>>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.fill"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = "transform.structured.promote"(%0) <{alignment = 32 : i64, operands_to_promote = [1], use_full_tile_buffers = [false, true]}> : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
