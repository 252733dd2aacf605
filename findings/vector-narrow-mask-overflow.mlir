// RUN: mlir-opt %s --test-emulate-narrow-int="arith-compute-bitwidth=1 memref-load-bitwidth=8"
// Fault: miscompile: result 0 at [0] is 1 in the source, and 0 in the target
// Title: Narrow type emulation overflows the bound of a `create_mask`
// Cause: An unaligned masked load of narrow elements adds its padding to the bound of create_mask, which overflows near the largest index.
// Where: getCompressedMaskOp, lib/Dialect/Vector/Transforms/VectorEmulateNarrowType.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Input: %n = 9223372036854775806
// Right: the source gives [1, 1, 1]
// Wrong: the target gives [0, 0, 0]
// Runner: on n = 2^63 - 1, with force-32bit-vector-indices=false, the source prints 1 and the target 0.
// Guard: Clamp the bound to the vector's length before the padding is added.
// Upstream: no report found

func.func @f(%n: index) -> vector<3xi2> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1> : vector<16xi2>
  %zeros = arith.constant dense<0> : vector<3xi2>
  %m = memref.alloc() : memref<16xi2>
  vector.store %ones, %m[%c0] : memref<16xi2>, vector<16xi2>
  %mask = vector.create_mask %n : vector<3xi1>
  %r = vector.maskedload %m[%c2], %mask, %zeros : memref<16xi2>, vector<3xi1>, vector<3xi2> into vector<3xi2>
  return %r : vector<3xi2>
}
