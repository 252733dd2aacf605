"""Prints terms for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role

_ATOM = 9
_INFIX = {
    "or": ("∨", 1),
    "and": ("∧", 2),
    "eq": ("=", 3),
    "le": ("≤", 3),
    "bit_or": ("|", 4),
    "bit_xor": ("^", 4),
    "bit_and": ("&", 4),
    "shl": ("<<", 4),
    "shr": (">>", 4),
    "add": ("+", 5),
    "mul": ("·", 6),
    "div": ("div", 6),
    "mod": ("mod", 6),
}
_ASSOCIATIVE = ("or", "and", "add", "mul")
_NAMED_NUMBERS = {-(1 << 63): "−2^63", (1 << 63) - 1: "2^63 − 1", 1 << 64: "2^64", -(1 << 64): "−2^64"}
_SHARE_ABOVE = 50
"""A repeated subterm whose text is longer than this is printed once, under a name."""


def _children(term: Term) -> tuple[Term, ...]:
    return term.label[1] if term.label else term.args


def _uses(term: Term, counts: Counter[Term]) -> None:
    counts[term] += 1
    if counts[term] == 1:
        for child in _children(term):
            _uses(child, counts)


class _Printer:
    def __init__(self, root: Term) -> None:
        self._uses: Counter[Term] = Counter()
        _uses(root, self._uses)
        self._texts: dict[Term, tuple[str, int]] = {}
        self.definitions: list[str] = []

    def text(self, term: Term, at_least: int = 0) -> str:
        if term not in self._texts:
            text, strength = self._render(term)
            if self._uses[term] > 1 and len(text) > _SHARE_ABOVE:
                name = f"t{len(self.definitions) + 1}"
                self.definitions.append(f"{name} = {text}")
                text, strength = name, _ATOM
            self._texts[term] = text, strength
        text, strength = self._texts[term]
        return text if strength >= at_least else f"({text})"

    def _render(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if term.label:
            template, shown = term.label
            text = template.format(*[self.text(arg) for arg in shown]) if shown else template
            return text, 3 if " = " in template or " is " in template else _ATOM
        if op == "const":
            if term.param in _NAMED_NUMBERS:
                return _NAMED_NUMBERS[term.param], 5
            return str(term.param).lower().replace("-", "−"), _ATOM
        if op == "not":
            return self._negation(args[0])
        if op == "or" and len(args) == 2 and args[0].op == "not":
            return f"{self.text(args[0].args[0], 2)} ⇒ {self.text(args[1], 2)}", 1
        if op == "mul" and args[0] is t.MINUS_ONE:
            return f"−{self.text(args[1], 7)}", 7
        if op == "add" and args[1].op == "mul" and args[1].args[0] is t.MINUS_ONE:
            return f"{self.text(args[0], 5)} − {self.text(args[1].args[1], 6)}", 5
        if op in _INFIX:
            sign, strength = _INFIX[op]
            parts = (self.text(arg, strength + (arg.op != op or op not in _ASSOCIATIVE)) for arg in args)
            return f" {sign} ".join(parts), strength
        return self._named(term)

    def _negation(self, term: Term) -> tuple[str, int]:
        if term.op in ("eq", "le") and not term.label:
            a, b = (self.text(arg, 4) for arg in term.args)
            return (f"{a} ≠ {b}" if term.op == "eq" else f"{b} < {a}"), 3
        return f"¬{self.text(term, 8)}", 8

    def _named(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "bound":
            return term.param[0].value + "′" * term.param[1], _ATOM
        if op in t.BINDERS:
            sign = "∀" if op == "forall" else "∏"
            return f"{sign} {self.text(args[0])} < {self.text(args[1], 5)}. {self.text(args[2])}", 0
        if op == "ite":
            return f"if {self.text(args[0], 1)} then {self.text(args[1], 1)} else {self.text(args[2])}", 0
        if op == "congruent":
            return f"{self.text(args[1], 5)} ≡ {self.text(args[2], 5)} (mod 2^{self.text(args[0], 8)})", 3
        if op == "pow2":
            return f"2^{self.text(args[0], 8)}", 8
        if op == "apply":
            shown = args[1:] if term.param.role is Role.BITS else args
            name = str(term.param.key)
            if not shown:
                return name, 3 if " " in name else _ATOM
            return f"{name}[{', '.join([self.text(arg) for arg in shown])}]", _ATOM
        if op in ("wrap", "swrap"):
            return f"{'unsigned' if op == 'wrap' else 'signed'}({self.text(args[1])})", _ATOM
        name, shown = (f"float_{term.param}", args[1:]) if op == "float" else (op, args)
        return f"{name}({', '.join([self.text(arg) for arg in shown])})", _ATOM


def lines(term: Term) -> Iterator[str]:
    """The formula, then a definition for each name that it introduced."""
    printer = _Printer(term)
    yield printer.text(term)
    for definition in reversed(printer.definitions):
        yield f"where {definition}"
