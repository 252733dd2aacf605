"""What a rewrite exercises, as a stand-in for coverage: a released binary has no counters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import cache

from verify.asm.syntax import OpSyntax
from verify.generate.programs.specimen import ELEMENT, SIZE, is_constant, operands_of
from verify.hunt.causes import altered_ops
from verify.hunt.screening import Trial

Feature = tuple[Hashable, ...]
"""It starts with the name of an op."""

_NUMBER = re.compile(r"-?\d[\w.+-]*")
_CONSTANT, _JOINED = "constant", "joined"


def _number_class(number: re.Match[str]) -> str:
    text = re.sub(r"\.0+e\+00$", "", number[0])
    return text if text in ("0", "1", "-1", "-0") else "-" * text.startswith("-") + "n" * (1 + (len(text) > 2))


@cache
def _type_class(type_: str) -> Hashable:
    sizes = SIZE.findall(type_)
    return type_[:6], len(sizes), frozenset(sizes) & {"0", "1", "?"}, "]x" in type_, "strided" in type_


def _settings(op: OpSyntax) -> Hashable:
    """Its attributes. Only an enum's number counts in full."""
    texts = (text[:200].partition(" : ")[0] for text in op.properties.values())
    return tuple(text if len(text) == 1 else _NUMBER.sub(_number_class, text) for text in texts)


def _has_neutral_operand(op: OpSyntax, constants: Mapping[str, Hashable]) -> bool:
    """A 0 or a 1, beside which the op most often folds by itself. An index into a buffer is none."""
    own = (str(constants.get(name)) for name, type_ in operands_of(op) if type_ in (*op.result_types, "i1"))
    return any(re.search(r"\b([01]|true|false)\b", each) for each in own)


def _of_op(op: OpSyntax, makers: Mapping[str, OpSyntax], constants: Mapping[str, Hashable]) -> Iterator[Feature]:
    """`makers` has the altered ops, by their results."""
    origins = tuple(
        _CONSTANT if each in constants else makers[each].name if each in makers else op.operands.index(each)
        for each in op.operands
    )
    types = (*op.operand_types[:1], *op.result_types[:1])
    yield op.name, origins, _settings(op)
    yield op.name, tuple(ELEMENT.findall(" ".join(types)))
    yield op.name, tuple(map(_type_class, types))
    yield op.name, tuple(constants.get(each) for each in op.operands)
    for maker in (makers[each] for each in op.operands if each in makers and each not in constants):
        own = (constants.get(each) for each in (*op.operands, *maker.operands))
        is_trivial = any(_has_neutral_operand(each, constants) for each in (op, maker))
        yield op.name, maker.name, _settings(op), _settings(maker), tuple(filter(None, own)), is_trivial or _JOINED


def features(trial: Trial) -> list[Feature]:
    """Of the ops that the pass has removed or altered. If it has only added or moved some, of all."""
    before = trial.before
    assert before is not None
    every = [op for root in before.document.ops for op in root.walk() if op.operands or op.results]
    altered = altered_ops(trial)[0] or [op for op in every if not is_constant(op)]
    constants: dict[str, Hashable] = {}
    for op in every:
        # What is computed from constants alone is folded first, and is then one itself.
        if is_constant(op) or (op.operands and not op.regions and all(each in constants for each in op.operands)):
            constants |= dict.fromkeys(op.results, _settings(op) if is_constant(op) else _CONSTANT)
    is_all_constant = all(name in constants for op in every for name in op.results)
    makers = {name: op for op in altered for name in op.results}
    # Constants fold in most programs. That is worth a query only where nothing else makes the query hard.
    folded = [op for op in altered if op.results and op.results[0] in constants and not is_all_constant]
    own = (each for op in altered if op not in folded for each in _of_op(op, makers, constants))
    return list(dict.fromkeys([*own, *((op.name, _CONSTANT) for op in folded)]))


def is_of_two_ops(feature: Feature) -> bool:
    """An altered op that takes the result of another, where neither would fold by itself."""
    return feature[-1] == _JOINED


def rarity(own: list[Feature], seen: Counter[Feature]) -> float:
    """1 if some feature is new, and less the more often the rarest has been seen."""
    return float((1 + min((seen[each] for each in own), default=0)) ** -0.75)
