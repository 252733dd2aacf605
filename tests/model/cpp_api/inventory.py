"""Lists every function of the model, from its code, and finds which of them some calls exercise."""

import ast
import inspect
import random
import re
import sys
from collections import defaultdict
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from unittest.mock import patch

from support import ROOT

from cpp_api import model
from cpp_api.exemptions import NO_CONSTRUCTS
from cpp_api.real import ABORTS, INVALID_IR
from cpp_api.runs import quietly
from cpp_api.trials import arguments_of
from verify import api
from verify.cpp.api import classes, operators, overloads
from verify.cpp.api.calling import call_native
from verify.cpp.language.functions import entered
from verify.cpp.source.declarations import Kind
from verify.cpp.source.tree import prelude
from verify.cpp.values import integers
from verify.dialects import registry
from verify.frontends.natives import arith, xdsl
from verify.ir.affine import AffineExpr
from verify.ir.ssa import Block, Operation
from verify.model.apfloat import Comparison
from verify.model.folders import Elements
from verify.symbolic.operand_range import OperandRange

_HANDED_OUT = (AffineExpr, Block, Comparison, Elements, OperandRange)
"""Classes that a rule does not import, and gets from the API."""

_NO_OPERATORS = re.compile(r"__(init|str|repr|format|hash|reduce_ex|[gs]etstate|setattr|delattr|replace|new)(_\w+)?__")

_BY_CASES = (classes, integers, operators)
"""These files have no table of functions. Each of their `return` statements models some construct of C++."""

_TRIED, _TRACED = 12, 3


def _members(cls):
    for name, member in vars(cls).items():
        function = member.func if isinstance(member, cached_property) else getattr(member, "fget", member)
        function = inspect.unwrap(getattr(function, "__func__", function))
        is_public = not name.startswith("_") or (name.endswith("__") and not _NO_OPERATORS.fullmatch(name))
        if is_public and inspect.isfunction(function):
            yield name, function.__code__


def _descendants(cls):
    return [each for child in cls.__subclasses__() for each in (child, *_descendants(child))]


def _documented():
    page = (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
    return set(re.findall(r"`(?:op\.)?(\w+)(?:\([^`]*\))?`", page))


@cache
def _python_members():
    """The names of each, by its code. Of an op, only the builder and what the docs list belong to the API."""
    names, documented = defaultdict(list), _documented() | {"build", "__eq__", "__ne__"}
    exported = [each for name in api.__all__ if inspect.isclass(each := getattr(api, name))]
    ops = {base for op in registry().values() for base in op.__mro__ if issubclass(base, Operation)}
    for cls in (*exported, *_HANDED_OUT, *ops):
        for name, code in _members(cls):
            if not issubclass(cls, Operation):
                overrides = (dict(_members(each)).get(name) for each in _descendants(cls))
                for each in filter(None, (code, *overrides)):
                    names[each].append(f"{cls.__name__}.{name}")
            elif name in documented:
                names[code].append(f"{cls.__module__.split('.')[-2]}.{cls.__name__}.{name}".removeprefix("ir."))
    return names


def _overload(name, parameters):
    return f"{name}({', '.join(getattr(each, '__name__', '...') for each in parameters)})"


def _compared_parts(node):
    for each in ast.iter_child_nodes(node):
        if not (isinstance(each, ast.FunctionDef) and each.name in NO_CONSTRUCTS):
            yield each
            yield from _compared_parts(each)


@cache
def _returns():
    """The name of each `return` statement, by its file and each of its lines."""
    found = {}
    for module in _BY_CASES:
        text = inspect.getsource(module)
        for node in _compared_parts(ast.parse(text)):
            if isinstance(node, ast.Return):
                name = f"{Path(module.__file__).name}: {' '.join(ast.get_source_segment(text, node).split())}"
                found |= {(module.__file__, line): name for line in range(node.lineno, node.end_lineno + 1)}
    return found


@cache
def _preludes():
    """The name of each function that the model has in C++, by its declaration."""
    return {
        each: f"{'::'.join((*each.namespace, each.name))}/{len(each.parameters)}"
        for file in prelude()
        for each in file.everything()
        if each.kind is Kind.FUNCTION
    }


@cache
def _exported():
    """A class with members is there for them."""
    return {name for name in api.__all__ if not inspect.isclass(each := getattr(api, name)) or not any(_members(each))}


def modelled():
    return {
        *_exported(),
        *(name for names in _python_members().values() for name in names),
        *(_overload(name, parameters) for name, own in overloads._overloads.items() for parameters, _ in own),
        *(f"native:{native.name}" for native in (*arith.NATIVES, *xdsl.NATIVES)),
        *_returns().values(),
        *_preludes().values(),
    }


@contextmanager
def _noting_declared(reached):
    def noted(name, function):
        return lambda *arguments: reached.add(name) or function(*arguments)

    noting = {
        name: [(parameters, noted(_overload(name, parameters), function)) for parameters, function in own]
        for name, own in overloads._overloads.items()
    }
    with patch.dict(overloads._overloads, noting):
        yield


@contextmanager
def _tracing(reached):
    """A member of the Python API counts only if the call itself asks for it, and not some other part of the model."""
    returns, members, files = _returns(), _python_members(), {module.__file__ for module in _BY_CASES}

    def on_line(frame, event, _):
        reached.add(returns.get((frame.f_code.co_filename, frame.f_lineno)))
        return on_line

    def on_call(frame, event, _):
        code = frame.f_code
        if code.co_name == "build" or frame.f_back.f_code.co_filename == model.PYTHON_FILE:
            reached.update(members.get(code, ()))
        if code is call_native.__code__:
            reached.add(f"native:{frame.f_locals['native'].name}")
        elif code is entered.__code__:
            reached.add(_preludes().get(frame.f_locals["function"].declaration))
        return on_line if code.co_filename in files else None

    outer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(outer)


def _names_in(code):
    return {*code.co_names, *(name for each in code.co_consts if inspect.iscode(each) for name in _names_in(each))}


def _telling_arguments(call, evaluate):
    """A few on which the model gives different results. Tracing all would be slow."""
    trials, by_result = arguments_of(call), {}
    for count, arguments in enumerate(random.Random(0).sample(trials, len(trials))):
        outcome = model.outcome(evaluate, call, arguments)
        if outcome not in (model.UNSUPPORTED, ABORTS, INVALID_IR):
            by_result.setdefault(str(outcome), arguments)
        # Our interpreter need not read a call that is there for its Python.
        may_stop = by_result or (call.python and evaluate is model.interpreted and outcome == model.UNSUPPORTED)
        if len(by_result) == _TRACED or (may_stop and count >= _TRIED):
            break
    return by_result.values()


def exercised(all_calls):
    """What runs where some call gives a result."""
    reached, found = set(), set()

    def run():
        for call in all_calls:
            for evaluate in (model.interpreted, model.as_a_rule) if call.python else (model.interpreted,):
                for arguments in _telling_arguments(call, evaluate):
                    reached.clear()
                    with _tracing(reached):
                        model.outcome(evaluate, call, arguments)
                    found.update(reached)
            found.update(_names_in(model.compiled(call.python)) & _exported() if call.python else ())

    with _noting_declared(reached):
        quietly(run)
    return found
