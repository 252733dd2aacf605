// RUN: mlir-opt %s --remove-dead-values
// Fault: miscompile: result 0 at [0] is 3 in the source, and poison in the target
// Title: Dead value removal turns a shared output of `scf.forall` into poison
// Cause: `RegionBranchOpInterface` does not say that a shared output flows to the loop's result. One that the body does not use is taken to be dead, although the result is returned.
// Where: ForallOp::getSuccessorRegions, lib/Dialect/SCF/IR/SCF.cpp
// Likelihood: rare
// Needs: a shared output that the body does not use
// Compilers: 22 shows it; main lacks the pass
// Input: %n = 2, %init = [3, 4]
// Right: the source gives [3, 4]
// Wrong: the target gives [poison, poison]
// Guard: Describe the flow from each shared output to its result, or let the analyses treat `scf.forall` as an op that they do not know.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/174221

func.func @f(%n: index, %init: tensor<2xi32>) -> tensor<2xi32> {
  %0 = scf.forall (%i) in (%n) shared_outs(%out = %init) -> (tensor<2xi32>) {
    scf.forall.in_parallel {
    }
  }
  return %0 : tensor<2xi32>
}
