// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.pack' op invalid tile factor or output size provided. Only full tiles are supported when padding_value is not set
// Title: Folding a dynamic tile to a constant makes `linalg.pack` invalid
// Cause: The test for full tiles looks through a tile operand to the constant that defines it. So any fold that makes that operand a constant can turn an op that is undefined at run time into one that fails its verifier.
// Where: PackOp::verify, lib/Dialect/Linalg/IR/LinalgOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: the `linalg.pack` has a constant tile of 4 for a size of 2, and no padding value
// Guard: Test only the static tiles.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/77217

func.func @f(%x: tensor<2xf32>, %dest: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c2 = arith.constant 2 : index
  %tile = arith.addi %c2, %c2 : index
  %r = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%tile] into %dest : tensor<2xf32> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
