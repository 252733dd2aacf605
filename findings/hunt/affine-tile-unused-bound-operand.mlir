// RUN: mlir-opt %s --affine-loop-tile=tile-size=2
// Fault: invalid-ir: the pass builds invalid IR: operand #0 does not dominate this use
// Title: Affine tiling uses a counter outside its loop if a bound has it as an unused operand
// Cause: The nest counts as rectangular since the bound's map ignores the outer counter. The operand is still copied to the tile loop, which lies outside the loop that now defines it.
// Where: constructTiledIndexSetHyperRect, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: rare
// Needs: a bound with an operand that its map does not use
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: operand #0 does not dominate this use
// Guard: Drop the unused operands of each bound first, or do not tile if a bound has a counter of the nest as an operand.
// Upstream: no report found

func.func @f() {
  affine.for %i = 0 to 6 {
    affine.for %j = affine_map<(d0) -> (0)>(%i) to 6 {
    }
  }
  return
}
