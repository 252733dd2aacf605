"""What the cache writes, it can read. An entry that it cannot read counts as absent, so nothing else would tell."""

import json
from enum import Enum
from typing import get_args, get_type_hints

import attrs
from support import judged

from verify.frontends.rules.results import Detail
from verify.run.cache import records

RULE = """
@fold("arith.muli")
def r(op):
    return op.lhs if guard("one", is_one(op.rhs)) else None
"""


def types_in(annotation):
    yield from [annotation] * isinstance(annotation, type)
    for each in get_args(annotation):
        yield from types_in(each)


def test_each_class_in_a_field_of_a_record_is_one_that_can_be_read():
    known = records._CLASSES
    hints = [hint for cls in known.values() if attrs.has(cls) for hint in get_type_hints(cls, localns=known).values()]
    held = {cls for hint in hints for cls in types_in(hint) if attrs.has(cls) or issubclass(cls, Enum)}
    assert held
    assert held <= set(known.values())


def test_the_fullest_results_are_read_as_they_were_written():
    own, variant = judged(RULE, detail=Detail.ARGUMENT)
    assert own.explanation and variant.faults
    for result in (own, variant):
        text = json.dumps(records.encoded(result))
        assert json.dumps(records.encoded(records.decoded(json.loads(text)))) == text
