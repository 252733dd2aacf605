"""The functions and methods of MLIR and LLVM that have a model. Importing this package declares them all.

Algorithms and containers that are best said in C++ are in the headers beside these files.
"""

from verify.cpp.library import (
    affine,
    attributes,
    cmath,
    dense,
    floats,
    ir,
    matchers,
    memrefs,
    numbers,
    op_attributes,
    ranges,
    regions,
    rewriter,
    support,
    types,
    vector_types,
    vectors,
)

__all__ = [
    "affine",
    "attributes",
    "cmath",
    "dense",
    "floats",
    "ir",
    "matchers",
    "memrefs",
    "numbers",
    "op_attributes",
    "ranges",
    "regions",
    "rewriter",
    "support",
    "types",
    "vector_types",
    "vectors",
]
