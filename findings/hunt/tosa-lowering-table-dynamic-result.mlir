// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: invalid-ir: the pass builds invalid IR: 'tensor.empty' op incorrect number of dynamic sizes, has 1, expected 2
// Title: Lowering `tosa.table` builds an empty tensor with too few sizes
// Cause: The empty tensor has the shape of the result, but is given a size only where the input is dynamic.
// Where: TableConverter, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: a result that is more dynamic than the operand
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it builds a `tensor.empty` of `tensor<?x?xi32>` with one size
// Guard: Take a size wherever the result is dynamic.
// Upstream: no report found

func.func @f(%arg0: tensor<2x?xi16>, %arg1: tensor<513xi16>) -> tensor<?x?xi32> {
  %0 = tosa.table %arg0, %arg1 : (tensor<2x?xi16>, tensor<513xi16>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
