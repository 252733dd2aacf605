// RUN: mlir-opt %s --transform-interpreter
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.matmul' op inferred input/output operand #1 has shape's dimension #0 to be 4, but found 7
// Title: `structured.pad` gives one loop two sizes if only one operand has it static
// Cause: Each operand is padded to the bound of its own size. A dynamic size then grows to its upper bound, while another operand keeps a smaller static size along the same loop.
// Where: padOperandToSmallestStaticBoundingBox, lib/Dialect/Linalg/Transforms/Padding.cpp
// Likelihood: rare
// Needs: a loop whose size is static in one operand and has a greater bound in another
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the transform gives valid IR, or declines
// Wrong: it multiplies `tensor<2x4xf32>` by `tensor<7x2xf32>`
// Guard: Choose one padded size for each loop, and use it for all operands.
// Upstream: no report found

func.func @f(%a: tensor<2x4xf32>, %b: tensor<8x2xf32>, %c: tensor<2x2xf32>, %n: index) -> tensor<2x2xf32> {
  %k = affine.min affine_map<()[n] -> (n, 7)>()[%n]
  %rows = tensor.extract_slice %b[0, 0] [%k, 2] [1, 1] : tensor<8x2xf32> to tensor<?x2xf32>
  %0 = linalg.matmul ins(%a, %rows : tensor<2x4xf32>, tensor<?x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %1:3 = "transform.structured.pad"(%0) <{padding_dimensions = [0, 1, 2], padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]}> : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
