// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: constant too large for index
// Title: An affine map with the constant -2^63 is printed in a form that does not parse
// Cause: Canonicalization moves a constant operand into the map. The parser reads a constant's magnitude apart from its sign, and rejects 2^63.
// Where: AffineParser::parseIntegerExpr, lib/AsmParser/AffineParser.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: its output does not parse: constant too large for index
// Guard: Parse the least 64-bit integer, and print it without negating it.
// Upstream: https://github.com/llvm/llvm-project/pull/186155

func.func @f(%x: index) -> index {
  %least = arith.constant -9223372036854775808 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%least)[%x]
  return %0 : index
}
