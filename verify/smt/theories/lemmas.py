"""Facts about the operators that a query leaves uninterpreted: products, quotients, powers and wrapping.

Each is true of the real operator for all arguments. The tests prove them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, combinations, permutations, product

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, integer, ite, pow2
from verify.smt.theories.float_lemmas import float_lemmas
from verify.smt.theories.smtlib import is_nonlinear
from verify.smt.theories.word_lemmas import is_about_words, word_lemmas

_MAX_RELATED_DIVISIONS = 10
_MAX_RELATED_PRODUCTS = 24
_MAX_REORDERED, _MAX_REGROUPED = 3, 6
_COMMON_WIDTHS = (0, 1, 2, 8, 16, 32, 64)


def _wrap(width: Int, value: Int) -> Int:
    return Int(t.wrap(width.term, value.term))


def _is_name(term: Term) -> bool:
    return term.op == "apply" and term.param.role is Role.DEFINED


def _product(term: Int, a: Int, b: Int) -> Iterator[Bool]:
    yield term == b * a
    yield (term == 0) == ((a == 0) | (b == 0))
    yield (term > 0) == (((a > 0) & (b > 0)) | ((a < 0) & (b < 0)))
    for x, y in ((a, b), (b, a)):
        yield (x == 1).implies(term == y)
        yield (x == -1).implies(term == -y)
        yield (x != 0).implies(abs(term) >= abs(y))
        yield (abs(x) > 1).implies(abs(term) >= 2 * abs(y))


def _division(a: Int, b: Int) -> Iterator[Bool]:
    quotient, remainder = a // b, a % b
    yield a == b * quotient + remainder
    yield (b != 0).implies((remainder >= 0) & (remainder < abs(b)))
    yield a.indexes(abs(b)).implies(quotient == 0)
    yield (-a - 1).indexes(b).implies(quotient == -1)
    if a.term.op == "add" and a.term.args[0].op == "mul" and a.term.args[0].args[1] is b.term:
        multiple, rest = Int(a.term.args[0].args[0]), Int(a.term.args[1])
        yield rest.indexes(b).implies((quotient == multiple) & (remainder == rest))


def _cancelling(a: Int, b: Int, multiple: Term) -> Iterator[Bool]:
    x, y = map(Int, multiple.args)
    for kept, cancelled, sign in ((x, y, 1), (y, x, 1), (x, y, -1), (y, x, -1)):
        exact = (a == sign * Int(multiple)) & (b == cancelled) & (b != 0)
        yield exact.implies((a // b == sign * kept) & (a % b == 0))


def _two_divisions(a: Int, b: Int, c: Int, d: Int) -> Iterator[Bool]:
    """Two multiples of one divisor differ by a multiple of it."""
    first, second = ite(b < 0, -(a // b), a // b), ite(d < 0, -(c // d), c // d)
    for sign in (1, -1):
        yield (abs(b) == abs(d)).implies((a - a % b) + sign * (c - c % d) == abs(b) * (first + sign * second))


def _among_divisions(terms: Iterable[Term]) -> Iterator[Bool]:
    nonlinear = list(filter(is_nonlinear, terms))
    others = (term for term in nonlinear if term.op != "mul" and not is_about_words(term))
    divisions = dict.fromkeys(term.args for term in others if not _is_name(term.args[1]))
    # Sizes give many divisions, and need none of this.
    if len(divisions) <= _MAX_RELATED_DIVISIONS:
        for one, other in combinations(divisions, 2):
            yield from _two_divisions(*map(Int, (*one, *other)))
        for (a, b), term in product(divisions, nonlinear):
            if term.op == "mul":
                yield from _cancelling(Int(a), Int(b), term)


def _two_products(a: Int, b: Int, c: Int, d: Int) -> Iterator[Bool]:
    """Products with a factor in common are in the order of their other factors."""
    for (x, y), (u, v) in product(((a, b), (b, a)), ((c, d), (d, c))):
        shared = (y == v) & (y >= 0)
        yield (shared & (x < u)).implies(a * b + y <= c * d)
        yield (shared & (u < x)).implies(c * d + y <= a * b)


def among_products(terms: Iterable[Term]) -> list[Term]:
    products = [term.args for term in terms if term.op == "mul" and is_nonlinear(term)]
    pairs = combinations(products[:_MAX_RELATED_PRODUCTS], 2)
    return [lemma.term for one, other in pairs for lemma in _two_products(*map(Int, (*one, *other)))]


def _among_multiples(terms: Iterable[Term]) -> list[Term]:
    """The same, for the multiples of one named stride or tile."""
    factors: dict[Term, dict[Term, None]] = defaultdict(dict)
    for term in terms:
        if term.op == "mul" and is_nonlinear(term) and _is_name(term.args[1]):
            factors[term.args[1]][term.args[0]] = None
    return [
        ((Int(name) >= 0) & (x < u)).implies(x * Int(name) + Int(name) <= u * Int(name)).term
        for name, others in factors.items()
        for x, u in permutations(map(Int, others), 2)
    ]


def _factors(term: Term) -> list[Term]:
    return [each for arg in term.args for each in _factors(arg)] if term.op == "mul" and is_nonlinear(term) else [term]


def _splits(count: int) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Pairs of sets of positions that make up a larger set: all of them if they are few, else the neighbouring ones."""
    if count > _MAX_REORDERED:
        for start, middle, end in combinations(range(count + 1), 3):
            yield tuple(range(start, middle)), tuple(range(middle, end))
        return
    for sides in product(range(3), repeat=count):
        if 0 in sides and 1 in sides:
            yield tuple(i for i in range(count) if sides[i] == 0), tuple(i for i in range(count) if sides[i] == 1)


def regroupings(terms: Iterable[Term]) -> list[Term]:
    """Each product of a few factors, with its brackets set in other ways."""
    facts = []
    for term in terms:
        if 2 < len(factors := _factors(term)) <= _MAX_REGROUPED:
            facts.append(t.eq(term, reduce(t.mul, factors)))
            for split in _splits(len(factors)):
                a, b, whole = (reduce(t.mul, (factors[i] for i in part)) for part in (*split, sorted(chain(*split))))
                facts.append(t.eq(whole, t.mul(a, b)))
    return facts


def _power(term: Int, exponent: Int) -> Iterator[Bool]:
    yield term > exponent
    yield (exponent > 0).implies(term % 2 == 0)
    for width in _COMMON_WIDTHS:
        yield (exponent <= width).implies(term <= 1 << width)
        yield (exponent >= width).implies(term >= 1 << width)


def _two_powers(small: Int, large: Int) -> Iterator[Bool]:
    yield (small <= large).implies(pow2(small) <= pow2(large))
    yield ((small >= 0) & (small < large)).implies(2 * pow2(small) <= pow2(large))
    yield ((small >= 0) & (small + 1 == large)).implies(2 * pow2(small) == pow2(large))


def _wrapping(term: Int, width: Int, value: Int) -> Iterator[Bool]:
    modulus = pow2(width)
    yield term < modulus
    if value.term.op == "mul" and is_nonlinear(value.term):
        for reduced in (t.wrap, t.swrap):
            a, b = (Int(reduced(width.term, factor)) for factor in value.term.args)
            yield term == _wrap(width, a * b)
    for turns in (-1, 0, 1):
        yield (value - turns * modulus).indexes(modulus).implies(term == value - turns * modulus)


def _signed_wrapping(term: Int, width: Int, value: Int) -> Iterator[Bool]:
    unsigned, modulus = _wrap(width, value), pow2(width)
    yield term == ite(2 * unsigned < modulus, unsigned, unsigned - modulus)


def _congruence(term: Bool, width: Int, a: Int, b: Int) -> Iterator[Bool]:
    yield term == (_wrap(width, a) == _wrap(width, b))
    yield term == (_wrap(width, a - b) == 0)


def lemmas_about(term: Term) -> Iterator[Bool]:
    args = [Int(arg) for arg in term.args]
    if term.op == "float":
        yield from float_lemmas(term)
    elif term.op == "pow2":
        yield from _power(Int(term), *args)
    elif term.op == "shl":
        yield Int(term) == args[0] * pow2(args[1])
    elif term.op == "shr":
        yield Int(term) == args[0] // pow2(args[1])
    elif is_nonlinear(term):
        yield from _product(Int(term), *args) if term.op == "mul" else _division(*args)
    elif not args or args[0].is_constant:
        return
    elif term.op == "wrap":
        yield from _wrapping(Int(term), *args)
    elif term.op == "swrap":
        yield from _signed_wrapping(Int(term), *args)
    elif term.op == "congruent":
        yield from _congruence(Bool(term), *args)
    elif t.is_bits(term):
        yield (-pow2(args[0]) <= 2 * Int(term)) & (2 * Int(term) < pow2(args[0]))


@cache
def _terms_of_lemmas(term: Term) -> tuple[Term, ...]:
    return tuple(lemma.term for lemma in lemmas_about(term))


def lemmas(formulas: Sequence[Term], products: bool = True) -> list[Term]:
    """The lemmas about the subterms of `formulas`, and about theirs."""
    facts = word_lemmas(formulas)
    if products:
        wrapped = [
            *formulas,
            *(lemma for term in t.notable(*formulas) if term.op == "wrap" for lemma in _terms_of_lemmas(term)),
        ]
        facts += [lemma.term for lemma in _among_divisions(t.notable(*wrapped))]
    seen: dict[Term, None] = {}
    fresh = [*formulas, *facts]
    while fresh:
        found = [term for term in t.notable(*fresh) if term not in seen]
        seen.update(dict.fromkeys(found))
        fresh = [lemma for term in found if products or not is_nonlinear(term) for lemma in _terms_of_lemmas(term)]
        facts += fresh
    if products:
        facts += _among_multiples(seen)
    exponents = [Int(term.args[0]) for term in seen if term.op == "pow2"]
    if exponents:
        widths = (term.args[0] for term in seen if term.op in ("wrap", "swrap") and term.args[0].op == "const")
        exponents += [integer(width.param) for width in dict.fromkeys(widths)]
    facts += [lemma.term for pair in permutations(exponents, 2) for lemma in _two_powers(*pair)]
    return facts
