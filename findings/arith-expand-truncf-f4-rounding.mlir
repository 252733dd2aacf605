// RUN: mlir-opt %s --arith-expand=include-f4e2m1=true
// Fault: miscompile: result 0 is 6 in the source, and 7 in the target
// Title: `--arith-expand` rounds a tie away from even in `truncf` to `f4E2M1FN`
// Cause: The expansion of truncf to f4E2M1FN rounds the tie 5.0 up to 6.0, and not to the even 4.0.
// Where: F4E2M1TruncFOpConverter, lib/Dialect/Arith/Transforms/ExpandOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Input: %x = 5.0
// Right: the source gives 6
// Wrong: the target gives 7
// Runner: on x = 5, the source prints 6, the bits of 4.0, under --convert-arith-to-apfloat, and the target 7.
// Guard: Round up on a tie only if the bit that is kept is odd.
// Upstream: no report found

func.func @f(%x: f32) -> i4 {
  %y = arith.truncf %x : f32 to f4E2M1FN
  %bits = arith.bitcast %y : f4E2M1FN to i4
  return %bits : i4
}
