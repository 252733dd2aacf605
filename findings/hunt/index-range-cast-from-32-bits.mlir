// RUN: mlir-opt %s --int-range-optimizations
// Fault: miscompile: result 0 is 4294967295 in the source, and -1 in the target
// Title: Range inference takes the operand of `index.castu` to have 64 bits
// Cause: A cast to `index` joins the ranges for 32 and 64 bits, but a cast from `index` looks at 64 bits alone. Its result becomes a constant that is wrong where `index` has 32.
// Where: inferIndexCast, lib/Dialect/Index/IR/InferIntRangeInterfaceImpls.cpp
// Likelihood: rare
// Needs: a 32-bit index, an unsigned cast of a negative index
// Compilers: 19 shows it; 22 shows it; main rejects the input
// Input: a 32-bit index
// Right: the source gives 4294967295
// Wrong: the target gives -1
// Guard: Join the range with that of the operand cut to 32 bits.
// Upstream: no report found

func.func @f() -> i64 {
  %c = index.constant -1
  %r = index.castu %c : index to i64
  return %r : i64
}
