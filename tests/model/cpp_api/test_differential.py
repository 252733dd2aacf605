"""The model of the C++ API does what the real library does, and none of it goes without this comparison."""

import pytest

from cpp_api import inventory
from cpp_api.comparison import differences
from cpp_api.exemptions import EXEMPT
from cpp_api.tables import TABLES
from verify.cpp.api import overloads
from verify.model.apint import APInt

pytestmark = pytest.mark.compiler

SLOW = ("floats", "containers", "dense")


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in TABLES])
def test_the_model_agrees_with_the_library(name):
    found = differences(TABLES[name], TABLES[name].calls)
    assert not found, "\n".join(found)


def test_every_modelled_function_is_compared():
    untested = inventory.modelled() - inventory.exercised([call for table in TABLES.values() for call in table.calls])
    assert sorted(untested - EXEMPT.keys()) == [], "add a call to a table in tests/model/cpp_api/tables"
    assert sorted(EXEMPT.keys() - untested) == [], "these need no exemption"


def calls_with(text):
    return [call for call in TABLES["numbers"].calls if text in call.cpp]


def test_a_new_function_is_seen_to_be_untested(monkeypatch):
    monkeypatch.setitem(overloads._overloads, ".byteSwap", [((APInt,), lambda number: 0)])
    monkeypatch.setitem(overloads._overloads, ".abs", [*overloads._overloads[".abs"], ((APInt, APInt), min)])
    untested = inventory.modelled() - inventory.exercised(calls_with("a.abs()"))
    assert {".byteSwap(APInt)", ".abs(APInt, APInt)", "APInt.udiv"} <= untested
    assert ".abs(APInt)" not in untested


def _needs_two_bits(number, _name):
    APInt.trunc(number, 2)


@pytest.mark.parametrize(
    ("member", "slip", "call", "report"),
    [
        ("srem", APInt.urem, "a.srem(b)", "the rule: ('apint'"),
        ("require_bits", lambda *_: None, "a.isNegative()", "the interpreter: false\n      the library: aborts"),
        ("require_bits", lambda *_: None, "a.sadd_ov(", "the library: breaks its precondition"),
        ("require_bits", _needs_two_bits, "a.isNegative()", "the interpreter: aborts\n      the library: "),
    ],
    ids=["wrong result", "missing assertion", "missing out-of-line assertion", "invented assertion"],
)
def test_a_slip_in_the_model_is_found(monkeypatch, member, slip, call, report):
    assert differences(TABLES["numbers"], calls_with(call)) == []
    monkeypatch.setattr(APInt, member, slip)
    [found] = differences(TABLES["numbers"], calls_with(call))
    assert report in found
