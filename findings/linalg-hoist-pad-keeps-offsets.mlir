// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [1] is 12 in the source, and 16 in the target
// Title: `hoist_pad` cuts a loop's result from the padded tile at the wrong offsets
// Cause: After the padding of a loop's carried tensor is hoisted, the result is cut from the padded tile at the offsets that the tile had in the whole tensor.
// Where: padThroughLoopIterArg, lib/Dialect/Linalg/Transforms/HoistPadding.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %whole = [2, 3, 4, 5]
// Right: the source gives [2, 12, 16, 5]
// Wrong: the target gives [2, 16, 0, 5]
// Runner: on whole = [2, 3, 4, 5], the source prints 12 at [1] and the target 16.
// Guard: Cut the result from the padded tile at offset 0.
// Upstream: no report found

func.func @f(%whole: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %whole) -> tensor<4xi32> {
    %tile = tensor.extract_slice %carried[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %padded = tensor.pad %tile low[0] high[1] {
    ^bb0(%j: index):
      tensor.yield %zero : i32
    } : tensor<2xi32> to tensor<3xi32>
    %sum = linalg.generic {indexing_maps = [affine_map<(k) -> (k)>], iterator_types = ["parallel"]}
        outs(%padded : tensor<3xi32>) {
    ^bb0(%x: i32):
      %twice = arith.addi %x, %x : i32
      linalg.yield %twice : i32
    } -> tensor<3xi32>
    %cut = tensor.extract_slice %sum[0] [2] [1] : tensor<3xi32> to tensor<2xi32>
    %next = tensor.insert_slice %cut into %carried[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.structured.hoist_pad %op by 1 loops : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
