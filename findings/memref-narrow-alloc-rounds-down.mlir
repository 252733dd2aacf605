// RUN: mlir-opt %s --test-emulate-narrow-int="arith-compute-bitwidth=1 memref-load-bitwidth=8"
// Fault: miscompile: the target is undefined: an access is out of bounds, in memref.atomic_rmw
// Title: Narrow type emulation rounds the size of a dynamic allocation down
// Cause: The bytes of a dynamic allocation of narrow elements are rounded down, so a last byte that is not full lies outside it.
// Where: getLinearizedMemRefOffsetAndSize, lib/Dialect/MemRef/Utils/MemRefUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %n = 1, %x = 2
// Right: the source returns
// Wrong: the target is undefined: an access is out of bounds, in memref.atomic_rmw
// Guard: Round the number of bytes up.
// Upstream: no report found

func.func @f(%n: index, %x: i4) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%n) : memref<?xi4>
  memref.store %x, %m[%c0] : memref<?xi4>
  return
}
