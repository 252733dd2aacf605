// RUN: mlir-opt %s --convert-complex-to-standard
// Fault: miscompile: result 0 is (-7.31511,1.0427437) in the source, and poison in the target
// Title: The lowering of `complex.exp` with `ninf` compares with infinity under `ninf`
// Cause: The test for an overflow of the real exponential is a `cmpf` with the constant infinity, and carries the flags of the op. Under `ninf` it is poison for every input, and so is the result that it selects. The test is not yet in 21.1.8.
// Where: ExpOpConversion, lib/Conversion/ComplexToStandard/ComplexToStandard.cpp
// Likelihood: rare
// Needs: the flag `ninf`
// Compilers: 22 shows it; main shows it
// Input: %arg0 = (2.0,3.0)
// Right: the source gives (-7.31511,1.0427437)
// Wrong: the target gives poison
// Guard: Take `ninf` off the comparison, or leave out the test under that flag.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/95080

func.func @f(%arg0: complex<f32>) -> complex<f32> {
  %0 = complex.exp %arg0 fastmath<ninf> : complex<f32>
  return %0 : complex<f32>
}
