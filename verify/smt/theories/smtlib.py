"""Writes terms as standard SMT-LIB over integers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from math import inf

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term


class Writer(ABC):
    """Turns formulas into commands. Each subterm is defined once, before its first use."""

    def __init__(self) -> None:
        self._commands: list[str] = []
        self._declared: dict[object, str] = {}
        self._definitions = 0

    @abstractmethod
    def expression(self, term: Term) -> str:
        """Text for `term`, valid once the pending commands have run."""

    def take_commands(self) -> str:
        text = "".join(command + "\n" for command in self._commands)
        self._commands.clear()
        return text

    def assertion(self, formula: Term) -> str:
        for part in t.conjuncts(formula):
            self._commands.append(f"(assert {self.expression(part)})")
        return self.take_commands()

    def declare(self, key: object, hint: str, arg_sorts: list[str], sort: str) -> str:
        name = self._declared.get(key)
        if name is None:
            # The number keeps names apart, and away from the reserved words.
            readable = "".join(c for c in hint if c.isascii() and c not in "|\\")
            name = self._declared[key] = f"|{readable}!{len(self._declared)}|"
            self._commands.append(f"(declare-fun {name} ({' '.join(arg_sorts)}) {sort})")
        return name

    def name_of(self, key: object) -> str:
        """Empty if it was never declared."""
        return self._declared.get(key, "")

    def define(self, sort: str, text: str) -> str:
        self._definitions += 1
        name = f"t{self._definitions}"
        self._commands.append(f"(define-fun {name} () {sort} {text})")
        return name


def numeral(value: float) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _sort(term: Term) -> str:
    return "Bool" if term.is_bool else "Int"


_STANDARD = {"not": "not", "and": "and", "or": "or", "ite": "ite", "eq": "=", "le": "<=", "add": "+"}


def is_nonlinear(term: Term) -> bool:
    if term.op == "mul":
        return term.args[0].op != "const"
    return term.op in ("div", "mod") and term.args[1].op != "const"


class IntegerWriter(Writer):
    """An operator that SMT-LIB lacks becomes an uninterpreted function, and a binder an unknown.

    That only adds models, so `unsat` carries over to the term itself.
    """

    def __init__(self, nonlinear: bool = False) -> None:
        super().__init__()
        self._nonlinear = nonlinear
        self._written: dict[Term, str] = {}

    def expression(self, term: Term) -> str:
        text = self._written.get(term)
        if text is None:
            text = self._written[term] = self._write(term)
        return text

    def _write(self, term: Term) -> str:
        if term.op == "const":
            return str(term.param).lower() if term.is_bool else numeral(term.param)
        if term.op in t.BINDERS:
            return self._uninterpreted(term, term, term.op, ())
        if term.op == "apply":
            return self._uninterpreted(term, (term.param, len(term.args)), str(term.param.key), term.args)
        text = self._interpreted(term)
        if text is None:
            hint = term.op if term.param is None else f"{term.op}.{term.param}"
            return self._uninterpreted(term, hint, hint, term.args)
        return text if term.op == "not" else self.define(_sort(term), text)

    def _interpreted(self, term: Term) -> str | None:
        op = term.op
        if is_nonlinear(term) and not self._nonlinear:
            return None
        args = [self.expression(arg) for arg in term.args]
        if op in _STANDARD:
            return f"({_STANDARD[op]} {' '.join(args)})"
        if op == "mul":
            return f"(* {args[0]} {args[1]})"
        if op in ("min", "max"):
            return f"(ite ({'<=' if op == 'min' else '>='} {args[0]} {args[1]}) {args[0]} {args[1]})"
        if op in ("div", "mod"):
            text = f"({op} {args[0]} {args[1]})"
            if term.args[1].low <= 0 <= term.args[1].high:
                return f"(ite (= {args[1]} 0) {0 if op == 'div' else args[0]} {text})"
            return text
        if op in ("wrap", "swrap", "congruent") and term.args[0].op == "const":
            modulus = t.pow2(term.args[0]).param
            if op == "congruent":
                return f"(= (mod (- {args[1]} {args[2]}) {modulus}) 0)"
            half = modulus // 2 if op == "swrap" else 0
            return f"(- (mod (+ {args[1]} {half}) {modulus}) {half})"
        return None

    def _bound(self, term: Term, assertion: str) -> None:
        self._commands.append(assertion)

    def _uninterpreted(self, term: Term, key: object, hint: str, args: tuple[Term, ...]) -> str:
        texts = [self.expression(arg) for arg in args]
        text = self.declare(key, hint, [_sort(arg) for arg in args], _sort(term))
        if args:
            text = self.define(_sort(term), f"({text} {' '.join(texts)})")
        if not term.is_bool:
            if term.low > -inf:
                self._bound(term, f"(assert (<= {numeral(term.low)} {text}))")
            if term.high < inf:
                self._bound(term, f"(assert (<= {text} {numeral(term.high)}))")
        return text
