"""Interned terms over Booleans and mathematical integers.

Each constructor folds constants, so it is also the definition of its operator: a term whose unknowns are
all given is a constant. Every integer term carries an interval that holds for all values of its unknowns.
Terms are never ordered by identity, which would make queries depend on what ran before.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache, reduce
from itertools import chain
from math import inf
from typing import Any

from verify.smt.terms.symbols import Domain, Key, Role, Symbol

# Intervals stop here, well inside what can be added to a float infinity.
_INTERVAL_BITS = 600
_INTERVAL_LIMIT = 1 << _INTERVAL_BITS

EXPANSION_LIMIT = 16
"""A quantifier over at most this many points is written out."""


_bit_of_symbol: dict[Key, int] = defaultdict(lambda: 1 << len(_bit_of_symbol))


class Term:
    """A node of the term graph. Equal terms are the same object."""

    __slots__ = ("args", "high", "is_bool", "label", "low", "negation", "op", "param", "support", "weight")

    def __init__(self, op: str, args: tuple[Term, ...], param: Any, is_bool: bool, low: float, high: float) -> None:
        self.op = op
        self.args = args
        self.param = param
        self.is_bool = is_bool
        self.low = low
        self.high = high
        weight, support = 1, _bit_of_symbol[param.key] if op == "apply" else 0
        for arg in args:
            weight += arg.weight
            support |= arg.support
        self.weight: int = min(weight, 1 << 20)
        """Roughly how large the term is as a tree."""
        self.support: int = support
        """A bit for each symbol in the term."""
        self.label: tuple[str, tuple[Term, ...]] | None = None
        """A format string and its arguments, shown to readers in place of the term."""
        self.negation: Term | None = None
        """Once it has been asked for."""


_interned: dict[tuple[str, tuple[Term, ...], Any], Term] = {}


_labelled: list[Term] = []


def term_count() -> int:
    return len(_interned)


def set_label(term: Term, template: str, args: tuple[Term, ...]) -> None:
    term.label = (template, args)
    _labelled.append(term)


def forget_labels() -> None:
    """They are all that one piece of work leaves on terms for the next to see."""
    while _labelled:
        _labelled.pop().label = None


def predicate(op: str, args: tuple[Term, ...], param: Any = None) -> Term:
    key = (op, args, param)
    term = _interned.get(key)
    if term is None:
        term = _interned[key] = Term(op, args, param, True, 0, 1)
    return term


def number(op: str, args: tuple[Term, ...], low: float, high: float, param: Any = None) -> Term:
    if low == high and op != "const":
        return const(int(low))
    key = (op, args, param)
    term = _interned.get(key)
    if term is None:
        low = -inf if low < -_INTERVAL_LIMIT else min(low, _INTERVAL_LIMIT)
        high = inf if high > _INTERVAL_LIMIT else max(high, -_INTERVAL_LIMIT)
        term = _interned[key] = Term(op, args, param, False, low, high)
    return term


TRUE = Term("const", (), True, True, 1, 1)
FALSE = Term("const", (), False, True, 0, 0)


@cache
def const(value: int) -> Term:
    return number("const", (), value, value, value)


def truth(value: object) -> Term:
    return TRUE if value else FALSE


ZERO, ONE, MINUS_ONE = const(0), const(1), const(-1)


def power_bound(exponent: float) -> float:
    return inf if exponent > _INTERVAL_BITS else 1 << int(max(exponent, 0))


def signed_bounds(width: float) -> tuple[float, float]:
    half = power_bound(width - 1)
    return (-half, half - 1) if width > 0 else (0, 0)


def apply(symbol: Symbol, *args: Term) -> Term:
    if symbol.is_bool:
        return predicate("apply", args, symbol)
    low, high = signed_bounds(args[0].high) if symbol.role is Role.BITS else (-inf, inf)
    return number("apply", args, max(low, symbol.low), min(high, symbol.high), symbol)


def not_(a: Term) -> Term:
    if a.negation is None:
        if a.op == "const":
            return FALSE if a is TRUE else TRUE
        a.negation = a.args[0] if a.op == "not" else predicate("not", (a,))
    return a.negation


def _connective(op: str, parts: Iterable[Term], neutral: Term, absorbing: Term) -> Term:
    kept: dict[Term, None] = {}
    for part in parts:
        if part is absorbing:
            return absorbing
        if part is not neutral:
            kept[part] = None
    if len(kept) < 2:
        return next(iter(kept), neutral)
    for part in kept:
        if part.op == "not" and part.args[0] in kept:
            return absorbing
    return predicate(op, tuple(kept))


def and_(*parts: Term) -> Term:
    return _connective("and", parts, TRUE, FALSE)


def or_(*parts: Term) -> Term:
    return _connective("or", parts, FALSE, TRUE)


def implies(a: Term, b: Term) -> Term:
    return or_(not_(a), b)


def ite(condition: Term, a: Term, b: Term) -> Term:
    if condition is TRUE or a is b:
        return a
    if condition is FALSE:
        return b
    if condition.op == "not":
        return ite(condition.args[0], b, a)
    if a.op == "ite" and a.args[0] is condition:
        return ite(condition, a.args[1], b)
    if b.op == "ite" and b.args[0] is condition:
        return ite(condition, a, b.args[2])
    if not a.is_bool:
        return number("ite", (condition, a, b), min(a.low, b.low), max(a.high, b.high))
    if a.op == "const":
        return or_(condition, b) if a is TRUE else and_(not_(condition), b)
    if b.op == "const":
        return or_(not_(condition), a) if b is TRUE else and_(condition, a)
    return predicate("ite", (condition, a, b))


def _has_constant_arm(a: Term) -> bool:
    return a.op == "ite" and (a.args[1].op == "const" or a.args[2].op == "const")


def eq(a: Term, b: Term) -> Term:
    if a is b:
        return TRUE
    if a.op == "const":
        if b.op == "const":
            return FALSE
        a, b = b, a
    if a.is_bool:
        return ite(b, a, not_(a)) if b.op == "const" else predicate("eq", (a, b))
    if a.high < b.low or b.high < a.low:
        return FALSE
    if b.op == "const" and _has_constant_arm(a):
        return ite(a.args[0], eq(a.args[1], b), eq(a.args[2], b))
    return predicate("eq", (a, b))


def le(a: Term, b: Term) -> Term:
    if a.op == "const" and b.op == "const":
        return truth(a.param <= b.param)
    if a is b or a.high <= b.low:
        return TRUE
    if a.low > b.high:
        return FALSE
    if b.op == "const" and _has_constant_arm(a):
        return ite(a.args[0], le(a.args[1], b), le(a.args[2], b))
    if a.op == "const" and _has_constant_arm(b):
        return ite(b.args[0], le(a, b.args[1]), le(a, b.args[2]))
    return predicate("le", (a, b))


def lt(a: Term, b: Term) -> Term:
    return not_(le(b, a))


def add(a: Term, b: Term) -> Term:
    if a.op == "const":
        if b.op == "const":
            return const(a.param + b.param)
        a, b = b, a
    if b is ZERO:
        return a
    if b.op == "const" and a.op == "add" and a.args[1].op == "const":
        return add(a.args[0], const(a.args[1].param + b.param))
    return number("add", (a, b), a.low + b.low, a.high + b.high)


def mul(a: Term, b: Term) -> Term:
    """A constant factor comes first."""
    if b.op == "const":
        if a.op == "const":
            return const(a.param * b.param)
        a, b = b, a
    if a is ONE:
        return b
    if a.op == "const" and b.op == "mul" and b.args[0].op == "const":
        return mul(const(a.param * b.args[0].param), b.args[1])
    corners = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return number("mul", (a, b), min(corners), max(corners))


def neg(a: Term) -> Term:
    return mul(MINUS_ONE, a)


def sub(a: Term, b: Term) -> Term:
    if a.op == "add" and a.args[0] is b:
        return a.args[1]
    return ZERO if a is b else add(a, neg(b))


def minimum(a: Term, b: Term) -> Term:
    if a.op == b.op == "const":
        return const(min(a.param, b.param))
    if a is b or a.high <= b.low:
        return a
    if b.high <= a.low:
        return b
    return number("min", (a, b), min(a.low, b.low), min(a.high, b.high))


def maximum(a: Term, b: Term) -> Term:
    if a.op == b.op == "const":
        return const(max(a.param, b.param))
    if a is b or b.high <= a.low:
        return a
    if a.high <= b.low:
        return b
    if b.op == "const" and _has_constant_arm(a):
        return ite(a.args[0], maximum(a.args[1], b), maximum(a.args[2], b))
    return number("max", (a, b), max(a.low, b.low), max(a.high, b.high))


def div(a: Term, b: Term) -> Term:
    """Euclidean division, as in SMT-LIB, and 0 for a divisor of 0."""
    if b is ZERO or (a.low >= 0 and a.high < b.low):
        return ZERO
    if b is ONE:
        return a
    if a.op == "const" and b.op == "const":
        return const((a.param - a.param % abs(b.param)) // b.param)
    if a.op == "mul" and a.args[1] is b:
        return ite(eq(b, ZERO), ZERO, a.args[0])
    if b.op == "const" and b.param > 0 and a.low > -inf and a.high < inf:
        return number("div", (a, b), a.low // b.param, a.high // b.param)
    if b.low >= 0:
        return number("div", (a, b), min(a.low, 0), max(a.high, 0))
    reach = max(-a.low, a.high)
    return number("div", (a, b), -reach, reach)


def mod(a: Term, b: Term) -> Term:
    """The remainder of `div`."""
    if b is ZERO or (a.low >= 0 and a.high < b.low):
        return a
    if a.op == "const" and b.op == "const":
        return const(a.param % abs(b.param))
    if a.op == "mul" and a.args[1] is b:
        return ZERO
    low: float = 0
    high = max(-b.low, b.high) - 1
    if b.low <= 0 <= b.high:
        low, high = min(a.low, 0), max(a.high, high)
    return number("mod", (a, b), low, min(high, a.high) if a.low >= 0 else high)


def pow2(exponent: Term) -> Term:
    """2 to the power of `exponent`, or 1 if that is negative."""
    if exponent.op == "const":
        return const(1 << max(exponent.param, 0))
    return number("pow2", (exponent,), power_bound(min(exponent.low, _INTERVAL_BITS)), power_bound(exponent.high))


def _is_reduced(a: Term, op: str, width: Term) -> bool:
    return a.op == op and a.args[0] is width


def is_bits(a: Term) -> bool:
    return a.op == "apply" and a.param.role is Role.BITS


def wrap(width: Term, a: Term) -> Term:
    """The low `width` bits of `a`, as an unsigned number."""
    if width.op == "const" and a.op == "const":
        return const(a.param % (1 << max(width.param, 0)))
    if a.low >= 0 and a.high < power_bound(min(width.low, _INTERVAL_BITS)):
        return a
    if _is_reduced(a, "wrap", width) or _is_reduced(a, "swrap", width):
        return wrap(width, a.args[1])
    return number("wrap", (width, a), 0, power_bound(width.high) - 1)


def swrap(width: Term, a: Term) -> Term:
    """The low `width` bits of `a`, as a signed number."""
    if width.op == "const" and a.op == "const":
        modulus = 1 << max(width.param, 0)
        return const((a.param + modulus // 2) % modulus - modulus // 2)
    low, high = signed_bounds(min(width.low, _INTERVAL_BITS))
    if (low <= a.low and a.high <= high) or (is_bits(a) and a.args[0] is width):
        return a
    if _is_reduced(a, "wrap", width) or _is_reduced(a, "swrap", width):
        return swrap(width, a.args[1])
    if a.op == "ite" and all(swrap(width, arm) is arm for arm in a.args[1:]):
        return a
    return number("swrap", (width, a), *signed_bounds(width.high))


def congruent(width: Term, a: Term, b: Term) -> Term:
    """Whether `a` and `b` have the same low `width` bits."""
    if a is b or width.high <= 0:
        return TRUE
    if width.op == "const" and a.op == "const" and b.op == "const":
        return eq(wrap(width, a), wrap(width, b))
    return predicate("congruent", (width, a, b))


def _bitwise(op: str, a: Term, b: Term) -> Term:
    reach = max(-a.low, a.high + 1, -b.low, b.high + 1)
    limit = inf if reach == inf else 1 << (int(reach) - 1).bit_length()
    return number(op, (a, b), 0 if min(a.low, b.low) >= 0 else -limit, limit - 1)


def bit_and(a: Term, b: Term) -> Term:
    """Like the other bitwise operators, acts on two's complement of unbounded length."""
    return const(a.param & b.param) if a.op == b.op == "const" else _bitwise("bit_and", a, b)


def bit_or(a: Term, b: Term) -> Term:
    return const(a.param | b.param) if a.op == b.op == "const" else _bitwise("bit_or", a, b)


def bit_xor(a: Term, b: Term) -> Term:
    return const(a.param ^ b.param) if a.op == b.op == "const" else _bitwise("bit_xor", a, b)


def shl(a: Term, amount: Term) -> Term:
    """`a * pow2(amount)`."""
    product = mul(a, pow2(amount))
    if product.op == "const" or amount.high <= 0:
        return product
    return number("shl", (a, amount), product.low, product.high)


def shr(a: Term, amount: Term) -> Term:
    """`div(a, pow2(amount))`."""
    quotient = div(a, pow2(amount))
    if quotient.op == "const" or amount.high <= 0:
        return quotient
    return number("shr", (a, amount), quotient.low, quotient.high)


def bound_variable(domain: Domain, depth: int) -> Term:
    return number("bound", (), 0, inf, (domain, depth))


@lru_cache(maxsize=1 << 14)
def at(variable: Term, body: Term, point: Term) -> Term:
    return substitute(body, {variable: point})


def forall(variable: Term, count: Term, body: Term) -> Term:
    """Whether `body` holds for each `variable` from 0 to below `count`."""
    if body.op == "const":
        return or_(body, le(count, ZERO))
    if count.high <= EXPANSION_LIMIT:
        points = map(const, range(int(count.high)))
        return and_(*(implies(lt(point, count), at(variable, body, point)) for point in points))
    return predicate("forall", (variable, count, body))


def product(variable: Term, count: Term, body: Term) -> Term:
    """The product of `body` over each `variable` from 0 to below `count`."""
    if count.high > EXPANSION_LIMIT:
        return number("product", (variable, count, body), 0 if body.low >= 0 else -inf, inf)
    result = ONE
    for point in map(const, range(int(count.high))):
        result = mul(result, ite(lt(point, count), at(variable, body, point), ONE))
    return result


BINDERS = ("forall", "product")

CONSTRUCTORS: dict[str, Callable[..., Term]] = {
    "not": not_,
    "and": and_,
    "or": or_,
    "min": minimum,
    "max": maximum,
    **{
        build.__name__: build
        for build in (
            *(apply, ite, eq, le, add, mul, div, mod, pow2, wrap, swrap, congruent),
            *(bit_and, bit_or, bit_xor, shl, shr, forall, product),
        )
    },
}
"""By operator. Where a term has a parameter, that is the first argument."""


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    if args == term.args:
        return term
    build = CONSTRUCTORS[term.op]
    return build(*args) if term.param is None else build(term.param, *args)


def subterms(*roots: Term, into_binders: bool = False, skip: Iterable[Term] = ()) -> Iterator[Term]:
    """Each subterm once, arguments first. A binder's count is visited even when its body is not."""
    seen = set(skip)
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, expanded = stack.pop()
        if expanded:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            args = term.args if into_binders or term.op not in BINDERS else term.args[1:2]
            stack.extend([(arg, False) for arg in reversed(args) if arg not in seen])


def size(term: Term) -> int:
    """How many distinct subterms it has."""
    return sum(1 for _ in subterms(term))


_PLAIN = frozenset(("const", "not", "and", "or", "ite", "eq", "le", "add", "min", "max"))


_notable_in: dict[Term, tuple[Term, ...]] = {}


def _notable(root: Term) -> tuple[Term, ...]:
    found = _notable_in.get(root)
    if found is None:
        parts = [part for arg in (root.args[1:2] if root.op in BINDERS else root.args) if (part := _notable(arg))]
        found = parts[0] if len(parts) == 1 else tuple(dict.fromkeys(chain.from_iterable(parts)))
        found = _notable_in[root] = found if root.op in _PLAIN else (*found, root)
    return found


def notable(*roots: Term) -> dict[Term, None]:
    """The subterms that are not plain logic or addition, arguments first."""
    return dict.fromkeys(chain.from_iterable(map(_notable, roots)))


def everywhere(root: Term) -> dict[Term, None]:
    """As `notable`, with those in the bodies of binders."""
    found = notable(root)
    for binder in [term for term in found if term.op in BINDERS]:
        found |= everywhere(binder.args[2])
    return found


def transform(root: Term, step: Callable[[Term], Term], done: dict[Term, Term] | None = None) -> Term:
    """Rebuilds `root` from the leaves up, passing each rebuilt subterm through `step`.

    `done` has what the same step has made of earlier terms, and gains those of this one.
    """
    known = {} if done is None else done
    stack = [root]
    while stack:
        term = stack[-1]
        if term in known:
            stack.pop()
        elif pending := [arg for arg in reversed(term.args) if arg not in known]:
            stack += pending
        else:
            known[term] = step(rebuild(term, tuple([known[arg] for arg in term.args])))
    return known[root]


def substitute(root: Term, replacements: Mapping[Term, Term]) -> Term:
    return substitution(replacements)(root)


def substitution(replacements: Mapping[Term, Term]) -> Callable[[Term], Term]:
    """For several terms that share their parts."""
    done = dict(replacements)
    # A term that lacks one of the symbols that they all have contains none of them.
    needed = reduce(int.__and__, (old.support for old in replacements), -1)

    def visit(term: Term) -> Term:
        if term.support & needed != needed:
            return term
        result = done.get(term)
        if result is None:
            if term.op in BINDERS and term.args[0] in replacements:
                variable, count, body = term.args
                free = {old: new for old, new in replacements.items() if old is not variable}
                args: tuple[Term, ...] = (variable, visit(count), substitute(body, free) if free else body)
            else:
                args = tuple([visit(arg) for arg in term.args])
            result = done[term] = rebuild(term, args)
        return result

    return visit


@lru_cache(maxsize=1 << 14)
def conjuncts(term: Term) -> tuple[Term, ...]:
    if term.op == "and":
        return tuple(chain.from_iterable(map(conjuncts, term.args)))
    if term.op == "not" and term.args[0].op == "or":
        return tuple(chain.from_iterable(map(conjuncts, map(not_, term.args[0].args))))
    return () if term is TRUE else (term,)
