"""The loops and indexing maps of the structured ops. Their bodies are in the generic form."""

from __future__ import annotations

from verify.ir.expressions import Map, dimension_of
from verify.ir.reading import Reading

_CONTRACTIONS = {
    "dot": "k: k, k, ",
    "matvec": "mk: mk, k, m",
    "vecmat": "nk: k, kn, n",
    "matmul": "mnk: mk, kn, mn",
    "matmul_transpose_a": "mnk: km, kn, mn",
    "matmul_transpose_b": "mnk: mk, nk, mn",
    "quantized_matmul": "mnk: mk, kn, , , mn",
    "mmt4d": "mnkxyz: mkxz, nkyz, mnxy",
    "batch_matvec": "bmk: bmk, bk, bm",
    "batch_vecmat": "bnk: bk, bkn, bn",
    "batch_matmul": "bmnk: bmk, bkn, bmn",
    "batch_matmul_transpose_a": "bmnk: bkm, bkn, bmn",
    "batch_matmul_transpose_b": "bmnk: bmk, bnk, bmn",
    "batch_reduce_matmul": "bmnk: bmk, bkn, mn",
    "quantized_batch_matmul": "bmnk: bmk, bkn, , , bmn",
    "batch_mmt4d": "bmnkxyz: bmkxz, bnkyz, bmnxy",
}
"""The loops in their order, then the loops that index each operand."""

_ELEMENTWISE = (
    "abs add ceil copy div div_unsigned elemwise_binary elemwise_unary erf exp fill floor log map max min mul negf"
    " powf reciprocal round rsqrt select sqrt square sub tanh"
)
_OTHERS = "broadcast contract elementwise generic reduce transpose"

NAMES = tuple(f"linalg.{name}" for name in (*_CONTRACTIONS, *_ELEMENTWISE.split(), *_OTHERS.split()))


def indexing_maps(op: Reading) -> list[Map]:
    name, ranks = op.name.removeprefix("linalg."), [len(value.type.dims) for value in op.operands]
    if op.has("indexing_maps"):
        return op.maps("indexing_maps")
    if name in _CONTRACTIONS:
        loops, _, operands = _CONTRACTIONS[name].partition(": ")
        return [Map.projection(len(loops), [loops.index(loop) for loop in axes]) for axes in operands.split(", ")]
    every = range(max(ranks))
    whole = Map.projection(len(every), every)
    if name == "transpose":
        permutation = op.numbers("permutation")
        return [Map.projection(len(every), [permutation.index(axis) for axis in every]), whole]
    if name in ("broadcast", "reduce"):
        left_out = op.numbers("dimensions")
        part = Map.projection(len(every), [axis for axis in every if axis not in left_out])
        return [part, whole] if name == "broadcast" else [whole] * (len(ranks) // 2) + [part] * (len(ranks) // 2)
    return [whole if rank else Map(len(every), ()) for rank in ranks]


def parallel_loops(op: Reading, output: Map) -> frozenset[int]:
    if op.name != "linalg.generic":
        return frozenset(loop for loop in map(dimension_of, output.results) if loop is not None)
    kinds = op.keywords("iterator_types", ("parallel", "reduction"))
    return frozenset(loop for loop, kind in enumerate(kinds) if kind == "parallel")
