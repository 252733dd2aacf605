"""Rules on the ops of buffers, for every layout."""

import pytest
from support import first

_LOAD_OF = 'view = op.memref.defining_op("memref.{}")\n    return op.updated(memref=view.source) if view{} else None'
RULES = [
    ("memref.load", _LOAD_OF.format("cast", " and view.source.type.has_rank"), "proved"),
    ("memref.load", _LOAD_OF.format("transpose", ""), "refuted"),
    ("memref.load", _LOAD_OF.format("reinterpret_cast", " and view.source.type == view.type"), "refuted"),
    ("memref.store", "return []", "refuted"),
    ("memref.copy", "return [] if op.source == op.target else None", "proved"),
    ("memref.copy", "return op.updated(source=op.target, target=op.source)", "refuted"),
    ("memref.subview", "return op.source if op.source.type == op.type else None", "refuted"),
    ("affine.linearize_index", "return op.multi_index[0] if op.multi_index.size == 1 else None", "proved"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("root", "body", "verdict"), RULES)
def test_verdict(root, body, verdict):
    result = first(f'@pattern("{root}")\ndef rule(op, rewriter):\n    {body}\n', max_rank=2)
    assert result.verdict == verdict, result.reason
    assert not [each for each in result.undecided if "Error" in each.reason or "Unsupported" in each.reason]
