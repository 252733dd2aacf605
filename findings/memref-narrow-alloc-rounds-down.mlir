// RUN: mlir-opt %s --test-emulate-narrow-int="arith-compute-bitwidth=1 memref-load-bitwidth=8"
// Fault: The bytes of a dynamic allocation of narrow elements are rounded down, so a last byte that is not full lies outside it.
// Where: getLinearizedMemRefOffsetAndSize, lib/Dialect/MemRef/Utils/MemRefUtils.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%n: index, %x: i4) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%n) : memref<?xi4>
  memref.store %x, %m[%c0] : memref<?xi4>
  return
}
