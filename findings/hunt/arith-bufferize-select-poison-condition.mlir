// RUN: mlir-opt %s --one-shot-bufferize
// Fault: miscompile: the target is undefined: a memref is poison, in memref.store at the compiler's output
// Title: Bufferizing `arith.select` of tensors turns a poison condition into undefined behaviour
// Cause: A select of tensors becomes a select of their buffers. A poison condition gave poison elements, and now gives a poison address, which is then accessed. This rests on our reading that a poison tensor may be read, as a poison vector may.
// Where: SelectOpInterface::bufferize, lib/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.cpp
// Likelihood: rare
// Needs: poison
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %condition = poison
// Right: the source gives [poison, %x]
// Wrong: the target stores to a memref that is poison
// Guard: Freeze the condition, or state that a select of tensors is undefined on a poison condition.
// Upstream: no report found

func.func @f(%condition: i1, %a: tensor<2xi32>, %b: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %0 = arith.select %condition, %a, %b : tensor<2xi32>
  %1 = tensor.insert %x into %0[%c1] : tensor<2xi32>
  return %1 : tensor<2xi32>
}
