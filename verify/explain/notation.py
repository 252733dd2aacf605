"""Prints terms for people. `report/trust.md` explains the notation to them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verify.base.int64 import DYNAMIC
from verify.base.unknowns import Unknown
from verify.explain.arguments import Lines
from verify.explain.enumerations import Enumerations
from verify.explain.layout import Box, chained, enclosed, keyed
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain, Key, Role

LABEL = "label"
"""The kind of an unknown that stands for a labelled term. Its path is the label's template."""
WIDTH = 104

_LOOSEST, _IMPLIES, _OR, _AND, _COMPARISON, _BITWISE, _SUM, _PRODUCT, _POWER, _ATOM = range(10)
_INFIX = {
    "bit_or": ("|", _BITWISE),
    "bit_xor": ("^", _BITWISE),
    "bit_and": ("&", _BITWISE),
    "shl": ("<<", _BITWISE),
    "shr": (">>", _BITWISE),
    "mul": ("·", _PRODUCT),
    "div": ("div", _PRODUCT),
    "mod": ("mod", _PRODUCT),
}
_NAMED_NUMBERS = {
    (1 << bits) + offset: f"2^{bits}{words}" for bits in (31, 32, 63, 64) for offset, words in ((0, ""), (-1, " − 1"))
}
_VARIABLES = {Domain.AXIS: "axis", Domain.LANE: "j", Domain.BIT: "bit"}
_SHARE_ABOVE = 44
"""A repeated subterm whose text is longer than this is printed once, under a name."""

Printed = tuple[Box, int]
"""With how tightly its outermost operator binds."""


def _number(value: int) -> Printed:
    if abs(value) in _NAMED_NUMBERS:
        text = _NAMED_NUMBERS[abs(value)]
        return Box(text if value > 0 else f"−{text.replace('−', '+')}"), _SUM if " " in text else _POWER
    return Box(str(value).replace("-", "−")), _ATOM


def _bracketed(printed: Printed, at_least: int) -> Box:
    box, strength = printed
    return box if strength >= at_least else enclosed("(", [box], ")")


def _summands(term: Term) -> Iterator[Term]:
    """Brackets on the right stay, since a rewrite may do nothing but move them."""
    left, right = term.args
    yield from (*(_summands(left) if left.op == "add" else [left]), right)


def _ordering(term: Term) -> tuple[Term, str, Term] | None:
    if term.op == "not" and term.args[0].op == "le":
        return term.args[0].args[1], "<", term.args[0].args[0]
    return (term.args[0], "≤", term.args[1]) if term.op == "le" else None


def _has_width(term: Term) -> bool:
    """Whether its first argument is one. A label shows that in square brackets."""
    is_labelled = term.op == "apply" and term.param.key.kind == LABEL and "[{}](" in term.param.key.path
    return is_labelled or term.op in ("wrap", "swrap", "congruent")


def _is_element(term: Term) -> bool:
    return term.op == "apply" and term.param.domain is Domain.LANE


class Vocabulary(NamedTuple):
    """The words that one path has for its unknowns."""

    names: Mapping[str, str]
    """The rule's own, for some paths in the IR."""
    aliases: Mapping[Key, Key]
    enumerations: Enumerations
    is_about_sizes: bool


class Notation:
    """For formulas that are read together, and so share their abbreviations."""

    def __init__(self, formulas: Sequence[Term], vocabulary: Vocabulary) -> None:
        self._names, self._aliases, self._enumerations, self._is_about_sizes = vocabulary
        terms = list(t.subterms(*formulas, into_binders=True))
        self._uses = Counter([*formulas, *(arg for term in terms for arg in term.args)])
        self._widths = {term.args[0] for term in terms if _has_width(term) or t.is_bits(term)}
        self._positions: dict[str, set[Term]] = defaultdict(set)
        for term in (each for each in terms if _is_element(each) and each.args[-1].op != "bound"):
            self._positions[term.param.key.path].add(term.args[-1])
        self._printed: dict[Term, Printed] = {}
        self._abbreviations: list[Box] = []

    def lines(self, formula: Term) -> Lines:
        return tuple(self._box(formula).lines(WIDTH))

    def name(self, unknown: Term) -> str:
        return self._box(unknown).flat

    def abbreviations(self) -> Lines:
        """Those of the formulas so far."""
        return tuple(line for box in self._abbreviations for line in box.lines(WIDTH))

    def _box(self, term: Term, at_least: int = _LOOSEST) -> Box:
        if term not in self._printed:
            box, strength = self._condition(term) if term.is_bool else self._integer(term)
            if self._uses[term] > 1 and len(box.flat) > _SHARE_ABOVE and term.op not in ("apply", "not"):
                name = f"t{len(self._abbreviations) + 1}"
                self._abbreviations.append(keyed((f"{name} =", box)))
                box, strength = Box(name), _ATOM
            self._printed[term] = box, strength
        return _bracketed(self._printed[term], at_least)

    def _joined(self, sign: str, strength: int, terms: Sequence[Term]) -> Printed:
        if len(terms) == 1:
            self._box(terms[0])
            return self._printed[terms[0]]
        # Few readers are sure that `∧` binds more tightly than `∨`.
        first, *rest = (self._box(term, _COMPARISON if strength == _OR else strength + 1) for term in terms)
        return chained(first, ((sign, box) for box in rest)), strength

    def _size(self, term: Term, at_least: int = _BITWISE) -> Box:
        """For a place where the least int64 is the marker of a dynamic size, and no bound."""
        return Box("DYNAMIC") if self._is_about_sizes and term is t.const(DYNAMIC) else self._box(term, at_least)

    def _condition(self, term: Term) -> Printed:
        atom, holds = (term.args[0], False) if term.op == "not" else (term, True)
        if atom.op == "const":
            return Box(str(atom.param).lower()), _ATOM
        if found := self._enumerations.membership(term):
            return Box(f"{self._box(found[0]).flat} {found[1]}"), _COMPARISON
        is_shared = self._uses[atom] > 1 and atom.op in ("and", "or")
        if atom.op in ("and", "or") and (holds or not is_shared):
            return self._connective(term, is_conjunction=(atom.op == "and") == holds)
        if atom.op == "le":
            return self._joined("≤" if holds else "<", _COMPARISON, atom.args if holds else atom.args[::-1])
        if atom.op == "eq":
            signs = "⇎⇔" if atom.args[0].is_bool else "≠="
            left, right = map(self._size, atom.args)
            return chained(left, [(signs[holds], right)]), _IMPLIES if atom.args[0].is_bool else _COMPARISON
        if atom.op == "congruent":
            sign = "≢≡"[holds] + self._width(atom)
            return chained(self._box(atom.args[1], _BITWISE), [(sign, self._box(atom.args[2], _BITWISE))]), _COMPARISON
        if not holds:
            return enclosed("¬", [self._box(atom, _POWER)], ""), _POWER
        return self._call(term)

    def _operands(self, term: Term, op: str) -> Iterator[Term]:
        """Those of a conjunction or a disjunction, with each negation pushed in. What is abbreviated stays whole."""
        is_negated = term.op == "not"
        for arg in (t.not_(each) for each in term.args[0].args) if is_negated else term.args:
            atom = arg.args[0] if arg.op == "not" else arg
            is_alike = atom.op in ("and", "or") and (atom.op == op) == (atom is arg)
            is_whole = self._uses[atom] > 1 or self._enumerations.membership(arg)
            yield from self._operands(arg, op) if is_alike and not is_whole else [arg]

    def _conjunction(self, parts: Sequence[Term]) -> Printed:
        """A lower and an upper bound on one number are written as a range."""
        printed, rest = list[Printed](), list(parts)
        while rest:
            low, high = _ordering(first := rest.pop(0)), _ordering(rest[0]) if rest else None
            if (
                low
                and high
                and low[2] is high[0]
                and high[0].op != "const"
                and not self._enumerations.membership(first)
            ):
                least, middle, most = (self._box(each, _BITWISE) for each in (low[0], low[2], high[2]))
                printed.append((chained(least, [(low[1], middle), (high[1], most)]), _COMPARISON))
                rest.pop(0)
            else:
                printed.append(self._joined("∧", _AND, [first]))
        boxes = [_bracketed(each, _AND) for each in printed]
        return printed[0] if len(printed) == 1 else (chained(boxes[0], (("∧", box) for box in boxes[1:])), _AND)

    def _connective(self, term: Term, is_conjunction: bool) -> Printed:
        parts = list(dict.fromkeys(self._operands(term, "and" if is_conjunction else "or")))
        if is_conjunction:
            return self._conjunction(parts)
        # The model writes that `a` implies `b` as `¬a ∨ b`. A strict comparison is a negation only to the solver.
        denied = [part for part in parts if part.op == "not" and part.args[0].op != "le"]
        assumed = denied[:-1] if len(denied) == len(parts) else denied
        if not assumed or len(parts) == 1:
            return self._joined("∨", _OR, parts)
        condition = self._conjunction([t.not_(part) for part in assumed])
        conclusion = self._joined("∨", _OR, [part for part in parts if part not in assumed])
        return chained(_bracketed(condition, _OR), [("⇒", _bracketed(conclusion, _OR))]), _IMPLIES

    def _integer(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "const":
            return _number(term.param)
        if op == "add":
            first, *rest = _summands(term)
            return chained(self._box(first, _SUM), map(self._summand, rest)), _SUM
        if op == "mul" and args[0] is t.MINUS_ONE:
            return enclosed("−", [self._box(args[1], _POWER)], ""), _PRODUCT
        if op in _INFIX:
            return self._joined(*_INFIX[op], args)
        if op == "pow2":
            return enclosed("2^", [self._box(args[0], _ATOM)], ""), _POWER
        if op in ("wrap", "swrap"):
            name = "unsigned" if op == "wrap" else "signed"
            return enclosed(f"{name}{self._width(term)}(", [self._box(args[1])], ")"), _ATOM
        if op == "bound":
            return Box(_VARIABLES[term.param[0]] + "′" * term.param[1]), _ATOM
        return self._call(term)

    def _summand(self, term: Term) -> tuple[str, Box]:
        factor = term.args[0] if term.op == "mul" else term
        is_negative = factor.op == "const" and factor.param < 0
        return ("−", self._box(t.neg(term), _PRODUCT)) if is_negative else ("+", self._box(term, _PRODUCT))

    def _width(self, term: Term) -> str:
        """Nothing, where there is only one or where it is that of an operand."""
        width, *operands = term.args
        is_plain = len(self._widths) < 2 or any(t.is_bits(each) and each.args[0] is width for each in operands)
        return "" if is_plain else f"[{self._box(width).flat}]"

    @property
    def has_several_widths(self) -> bool:
        return len(self._widths) > 1

    def _choice(self, term: Term) -> Box:
        """A chain of `else if` has a line for each."""
        arms: list[tuple[str, Box]] = []
        while term.op == "ite" and (not arms or self._uses[term] == 1):
            test, then = self._box(term.args[0], _IMPLIES), self._size(term.args[1], _IMPLIES)
            arm = Box(f"{test.flat} then {then.flat}", (("", test), ("then ", then)))
            arms, term = [*arms, ("else if" if arms else "if", arm)], term.args[2]
        return keyed(*arms, ("else", self._size(term, _LOOSEST)))

    def _call(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "ite":
            return self._choice(term), _LOOSEST
        if op in t.BINDERS:
            variable = self._box(args[0]).flat
            # How many elements there are is a long product, and is plain from the value that is read.
            is_counted = args[0].param[0] is not Domain.LANE or not args[1].args
            span = f"{variable} < {self._box(args[1], _SUM).flat}" if is_counted else f"element {variable}"
            head = f"{'∀' if op == 'forall' else '∏'} {span}."
            body = self._box(args[2])
            return Box(f"{head} {body.flat}", (("", Box(head)), ("  ", body))), _LOOSEST
        if op == "apply":
            return self._labelled(term) if term.param.key.kind == LABEL else self._unknown(term)
        name, shown = op, list(args)
        if op == "float":
            name, shown = term.param, [arg.args[1] if arg.op == "swrap" else arg for arg in args[1:]]
        return enclosed(f"{name}(", map(self._box, shown), ")"), _ATOM

    def _labelled(self, term: Term) -> Printed:
        template = self._renamed(term.param.key.path)
        args = term.args[_has_width(term) :]
        template = template.replace("[{}](", f"{self._width(term)}(") if _has_width(term) else template
        opening, *_, close = template.split("{}") if args else (template, "")
        box = enclosed(opening, map(self._box, args), close) if args else Box(template)
        return box, _COMPARISON if " = " in template else _ATOM

    def _unknown(self, term: Term) -> Printed:
        key: Key = self._aliases.get(term.param.key, term.param.key)
        name = str(key._replace(path=self._renamed(key.path), argument=self._renamed(key.argument)))
        shown = term.args[1:] if term.param.role is Role.BITS else term.args
        if _is_element(term) and key.kind in (Unknown.OWN, Unknown.POISON) and self._has_one_position(term):
            shown = shown[:-1]
        return enclosed(f"{name}[", map(self._box, shown), "]") if shown else Box(name), _ATOM

    def _has_one_position(self, element: Term) -> bool:
        """Whether only a value's one element is read, or only the one that is compared."""
        position, *others = {element.args[-1], *self._positions[element.param.key.path]}
        return not others and (position is t.ZERO or (position.op == "apply" and position.param.key.kind == "lane"))

    def _renamed(self, text: str) -> str:
        if not self._names:
            return text
        paths = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.])({paths})(?![\w(])", lambda found: self._names[found[0]], text)
