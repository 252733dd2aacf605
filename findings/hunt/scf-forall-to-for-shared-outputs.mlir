// RUN: mlir-opt %s --scf-forall-to-for
// Fault: crash: the compiler crashes: SIGSEGV
// Title: `--scf-forall-to-for` crashes on a loop with shared outputs
// Cause: Only the transform op checks that there are no shared outputs. The pass gives the body's other arguments no values, and erases a loop whose results are still used.
// Where: forallToForLoop, lib/Dialect/SCF/Transforms/ForallToFor.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the pass converts the loop, leaves it alone or reports an error
// Wrong: the compiler crashes: SIGSEGV
// Guard: Fail on a loop with shared outputs, or carry them through the new loops.
// Upstream: https://github.com/llvm/llvm-project/issues/108164

func.func @f(%n: index, %init: tensor<4xi32>, %row: tensor<1xi32>) -> tensor<4xi32> {
  %0 = scf.forall (%i) in (%n) shared_outs(%out = %init) -> (tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %0 : tensor<4xi32>
}
