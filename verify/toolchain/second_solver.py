"""Asks cvc5, so that a proof does not rest on Z3 alone."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from verify.smt.solvers.solver import Answer
from verify.toolchain.compiler import ToolError

_OPTIONS = {
    # Without it, cvc5 takes only f32 and f64.
    "fp-exp": "true",
    "incremental": "false",
    "rlimit-per": "200000",
    # Some of its procedures spend time without counting it.
    "tlimit-per": "5000",
}


class Rejected(Exception):
    """cvc5 does not take the script."""


def load_cvc5() -> Any:
    try:
        return import_module("cvc5")
    except ImportError as error:
        raise ToolError(f"cannot load cvc5 ({error}); run `pip install cvc5`") from None


def cvc5_answer(script: str) -> Answer:
    """The answer to the `check-sat` that ends `script`."""
    cvc5 = load_cvc5()
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for option, value in _OPTIONS.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    reply = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            reply = command.invoke(solver, symbols).strip()
            if reply.startswith("(error"):
                raise Rejected(" ".join(reply.split()))
    except RuntimeError as error:
        raise Rejected(" ".join(str(error).split())) from None
    if not reply:
        raise Rejected("the script does not end with check-sat")
    return Answer(reply.split()[0])
