"""The functions and methods of MLIR and LLVM that have a model. Importing this package declares them all."""

from verify.cpp.library import attributes, ir, matchers, numbers, support, types

__all__ = ["attributes", "ir", "matchers", "numbers", "support", "types"]
