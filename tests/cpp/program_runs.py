"""Runs a program of C++ in three ways: compiled, interpreted on one input, and interpreted on all inputs at once."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from generated_programs import PARAMETERS, SHARED
from support import tool

from verify.base.context import entered
from verify.base.errors import Unsupported
from verify.cpp.api.natives import Natives
from verify.cpp.language.calls import call_function
from verify.cpp.language.interpreter import Interpreter
from verify.cpp.language.namespaces import Namespace
from verify.cpp.source.files import Files
from verify.cpp.source.folders import Folders
from verify.cpp.source.names import Name, Part
from verify.cpp.source.tree import Tree
from verify.cpp.values.cpp_types import INT64_T
from verify.cpp.values.integers import INT64, Integer
from verify.cpp.values.machine import loaded
from verify.cpp.values.vectors import Run as Items
from verify.cpp.values.vectors import Vector
from verify.dialects import registry
from verify.ir.ssa import Workspace
from verify.smt.solvers.explorer import Explorer
from verify.smt.terms import dag as t
from verify.smt.terms.models import Model
from verify.smt.terms.paths import PathEnds, Run, Script, StepKind, followed
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import integer, unknown_int

UNDEFINED = "undefined"
MAX_LENGTH = 4


class Input(NamedTuple):
    a: int
    b: int
    c: int
    xs: tuple[int, ...]
    ys: tuple[int, ...]


class Refusal(str):
    """Why the interpreter has no answer."""


_HEADERS = """
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <csetjmp>
#include <csignal>
#include <cstdio>
using namespace llvm;
template <class T> T hidden(T x) { return x; }
"""
_MAIN = """
static sigjmp_buf back;
int main() {
  for (int each : {SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGSEGV})
    signal(each, [](int) { siglongjmp(back, 1); });
  for (auto run : programs)
    for (const Input &x : inputs)
      if (sigsetjmp(back, 1)) printf("undefined\\n"); else printf("%ld\\n", run(x.a, x.b, x.c, x.xs, x.ys));
}
"""
_CHECKS = [
    "-D_GLIBCXX_ASSERTIONS",
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,null,return",
    "-fsanitize-undefined-trap-on-error",
]


def _output(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[:6000]
    return done.stdout


@cache
def _llvm():
    headers, libraries = _output(tool("llvm-config-22"), "--includedir", "--libdir").splitlines()
    if not Path(headers, "llvm").is_dir():
        (pytest.fail if os.getenv("CI") else pytest.skip)("the headers of LLVM 22 are not installed")
    return [f"-I{headers}", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lLLVM"]


def compiled(programs, inputs, folder):
    """For each program, what it gives on each input."""

    def listed(value):
        return f"{{{', '.join(map(listed, value))}}}" if isinstance(value, tuple) else f"int64_t({value % 2**64}u)"

    source = "\n".join(
        [
            _HEADERS + SHARED,
            *(f"namespace p{number} {{\n{text}\n}}" for number, text in enumerate(programs)),
            f"int64_t (*programs[])({PARAMETERS}) = {{{', '.join(f'p{n}::run' for n in range(len(programs)))}}};",
            f"struct Input {{ int64_t a, b, c; std::vector<int64_t> xs, ys; }} inputs[] = {listed(tuple(inputs))};",
            _MAIN,
        ]
    )
    (file := folder / "programs.cpp").write_text(source.replace("«", " hidden(").replace("»", ")"), encoding="utf-8")
    _output(tool("g++"), "-std=c++17", "-w", "-fno-exceptions", *_CHECKS, file, "-o", folder / "programs", *_llvm())
    results = [each if each == UNDEFINED else int(each) for each in _output(folder / "programs").split()]
    return [results[start : start + len(inputs)] for start in range(0, len(results), len(inputs))]


class _Open(Exception):
    """An unknown that is no input has no value yet."""


def _evaluator(given, chosen):
    """`chosen` has the values of the unknowns that a summary makes."""
    done = {}

    def unknown(symbol, point):
        if symbol.key.kind == "input":
            own = getattr(given, symbol.key.path)
            return own if isinstance(own, int) else (own[point[0]] if 0 <= point[0] < len(own) else 0)
        if symbol.key.kind == "length":
            return len(getattr(given, symbol.key.path))
        if (symbol, point) not in chosen:
            raise _Open(symbol, point)
        return chosen[symbol, point]

    def value(term):
        if term.op == "const":
            return term
        if term not in done:
            done[term] = worked_out(term)
        return done[term]

    def worked_out(term):
        # What is not taken may be a shift by any amount.
        if term.op == "ite":
            return value(term.args[1 if value(term.args[0]) is t.TRUE else 2])
        if term.op in ("and", "or"):
            deciding = t.truth(term.op == "or")
            for each in term.args:
                if value(each) is deciding:
                    return deciding
            return t.not_(deciding)
        if term.op == "forall":
            variable, count, body = term.args
            return t.truth(all(value(t.at(variable, body, t.const(n))) is t.TRUE for n in range(value(count).param)))
        arguments = tuple([value(each) for each in term.args])
        if term.op == "apply":
            return (t.truth if term.is_bool else t.const)(unknown(term.param, tuple(each.param for each in arguments)))
        return t.pow2(t.minimum(arguments[0], t.const(64))) if term.op == "pow2" else t.rebuild(term, arguments)

    def evaluate(term):
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(100_000)
        try:
            return value(term).param
        finally:
            sys.setrecursionlimit(limit)

    return evaluate


def _for_each_choice(given, work, chosen=None):
    """What `work` gives for each value of the arbitrary iterations, and of the flags there."""
    chosen = chosen or {}
    try:
        return {work(_evaluator(given, chosen))}
    except _Open as missing:
        values = range(2 if missing.args[0].is_bool else MAX_LENGTH + 2)
        return set().union(*(_for_each_choice(given, work, chosen | {missing.args: each}) for each in values))


def _outcomes(path, given):
    """Empty if the input takes another path."""

    def outcome(evaluate):
        for step in path.steps:
            if not evaluate(step.condition):
                return UNDEFINED if step.kind is StepKind.CHECK else None
        return path.result if isinstance(path.result, Refusal) else evaluate(path.result)

    return _for_each_choice(given, outcome) - {None}


class _Guided(Script):
    """Takes the path of one input. Nothing else that the run does knows of that input."""

    def __init__(self, given, explorer):
        self._given, self._explorer = given, explorer

    def compare(self, steps):
        pass

    def decide(self, steps, condition):
        def holds(evaluate):
            facts = (step.condition for step in steps if step.kind is not StepKind.CHECK)
            return all(map(evaluate, facts)) and evaluate(condition)

        return True in _for_each_choice(self._given, holds)

    def proves(self, steps, claim, across_axes):
        return not self.may_hold(steps, t.not_(claim))

    def may_hold(self, steps, condition):
        return self._explorer.feasible(steps, condition)

    def paths(self, function, start):
        raise NotImplementedError


def _number(name, *point):
    key, domain = Key("input", name), Domain.LANE if point else None
    return Integer(unknown_int(key, *point, role=Role.NUMBER, low=INT64.low, high=INT64.high, domain=domain))


def _list(name, is_open):
    length = unknown_int(Key("length", name), role=Role.SIZE, low=0, high=1 << 40 if is_open else MAX_LENGTH)
    if is_open:
        return Vector(INT64_T, head=Items(length, lambda index: _number(name, index)), is_view=True)
    return Vector(INT64_T, tuple((length > n, _number(name, integer(n))) for n in range(MAX_LENGTH)), is_view=True)


class Interpreted:
    """One program. With `is_open`, its lists have any length."""

    def __init__(self, text, is_open=False):
        path, source = Path("/program.cpp"), f"{SHARED}namespace p {{\n{text}\n}}".replace("«", "").replace("»", "")
        tree = Tree(path, path.name, Folders(()), Files({path: source.encode()}))
        self._program = Interpreter(registry(), None, tree, None)
        self._function = Namespace(self._program, tree.main).lookup(Name((Part("p"), Part("run"))))
        self._is_open, self._explorer, self.paths = is_open, Explorer(None), []

    def _path(self, run, arguments):
        def function():
            try:
                with entered(Workspace(registry=registry())), self._program.running(Natives()):
                    return loaded(call_function(self._function, arguments())).value.term
            except PathEnds:
                return None
            except Unsupported as error:
                return Refusal(error)

        return followed(run, function)

    def concretely(self, given):
        def arguments():
            lists = (Vector.of(map(INT64.of, each), INT64_T, is_view=True) for each in given[3:])
            return [*map(INT64.of, given[:3]), *lists]

        return _outcomes(self._path(Run(Model()), arguments), given)

    def symbolically(self, given, max_paths):
        """All that the formulas allow on an input. None if that would take more paths."""

        def arguments():
            return [*map(_number, "abc"), _list("xs", self._is_open), _list("ys", self._is_open)]

        found = set().union(*(_outcomes(path, given) for path in self.paths))
        if found or len(self.paths) >= max_paths:
            return found or None
        self.paths.append(self._path(Run(script=_Guided(given, self._explorer)), arguments))
        return _outcomes(self.paths[-1], given)
