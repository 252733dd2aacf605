"""Runs a call on the model: its C++ by our interpreter, and its Python as a rule."""

from functools import cache
from textwrap import indent

from attrs import evolve

from cpp_api.kinds import kind_of
from cpp_api.real import ABORTS, INVALID_IR
from cpp_api.results import of_model
from cpp_api.source_ir import source
from verify import api
from verify.asm.maps import read_map
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import Fault
from verify.base.nulls import null_use_is_a_crash
from verify.base.restrictions import Restriction
from verify.cpp.api.calling import exported
from verify.cpp.api.natives import Natives, by_name
from verify.cpp.code import Code
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import Integer
from verify.cpp.values.objects import FoldResult, Function, Opaque
from verify.frontends.natives import arith
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation
from verify.ir.types import INDEX
from verify.model.attribute_builders import integer_attr
from verify.smt.terms.paths import PathEnds, StepKind, current

UNSUPPORTED = "unsupported"
PYTHON_FILE = "<a call of a table>"


def _tuple_of(*parts):
    return tuple(map(exported, parts))


_AMBIENT = {"loc": Opaque.LOCATION, "context": Opaque.CONTEXT, "tuple_of": Function(_tuple_of)}
_NATIVES = Natives(shipped=by_name(arith.NATIVES))
_API = {name: getattr(api, name) for name in api.__all__} | {"rewriter": api.Rewriter(), "read_map": read_map}


def _in_cpp(argument):
    if isinstance(argument, Mixed):
        return FoldResult.of(integer_attr(INDEX, argument.literal) if argument.is_literal else argument.value)
    return argument


def interpreted(call, arguments):
    placeholders = {name: _in_cpp(each) for name, each in arguments.items()}
    return Code(call.native or call.expression).evaluate(_AMBIENT | placeholders, _NATIVES)


@cache
def compiled(python):
    body = python if "return " in python else f"return {python}"
    return compile(f"def call():\n{indent(body, ' ')}", PYTHON_FILE, "exec")


def _in_a_rule(argument):
    return (
        argument.int64 if isinstance(argument, Integer) else argument.held if isinstance(argument, Case) else argument
    )


def as_a_rule(call, arguments):
    names = _API | {name: _in_a_rule(each) for name, each in arguments.items()}
    exec(compiled(call.python), names)
    with null_use_is_a_crash(PYTHON_FILE):
        return names["call"]()


def outcome(evaluate, call, texts):
    """`evaluate` is one of the two above. It needs a run, and leaves that as it found it."""
    run, context = current(), ir_context()
    outer = run.model, context.root
    arguments = {name: kind_of(kind).read(text) for (kind, name), text in zip(call.parameters, texts, strict=True)}
    for text, argument in zip(texts, arguments.values(), strict=True):
        if isinstance(argument, Operation):
            unknowns = {(name, ()): value for name, value in source(text).unknowns.items()}
            run.model, context.root = evolve(run.model, values=unknowns), argument
            argument.unused.clear()
    try:
        is_verifying = False
        result = of_model(evaluate(call, arguments), has_types=evaluate is interpreted)
        is_verifying = True
        for op in context.inserted:
            op.verify_fully()
    except Unsupported:
        return UNSUPPORTED
    except PathEnds:
        last = run.steps[-1]
        if isinstance(last.note, Restriction):
            return UNSUPPORTED
        if last.kind is not StepKind.CHECK:
            return f"the model rules these arguments out: {last.note}"
        return ABORTS if last.note.fault is Fault.CRASH and not is_verifying else INVALID_IR
    except Exception as error:
        return f"the model raises {error!r}"
    finally:
        run.model, context.root = outer
        for each in (run.steps, context.inserted, context.used_once):
            each.clear()
    return result
