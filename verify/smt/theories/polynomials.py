"""Expands products with sympy, so that equal polynomials become the same term."""

from __future__ import annotations

from functools import reduce
from typing import Any

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term

_RING = ("add", "mul")


def has_nested_products(formula: Term) -> bool:
    return any(
        term.op == "mul" and term.args[0].op != "const" and any(arg.op in _RING for arg in term.args)
        for term in t.subterms(formula)
    )


def normalised(formula: Term) -> Term:
    import sympy  # Slow to import, and most proofs never get here.

    atoms: dict[Term, Any] = {}
    factors: dict[Any, tuple[int, Term]] = {}

    def expression(term: Term) -> Any:
        if term.op == "const":
            return sympy.Integer(term.param)
        if term.op in _RING:
            return (sympy.Add if term.op == "add" else sympy.Mul)(*map(expression, term.args))
        if term not in atoms:
            atoms[term] = sympy.Symbol(f"x{len(atoms)}")
            factors[atoms[term]] = (len(atoms), term)
        return atoms[term]

    def normal_form(term: Term) -> Term:
        if term.op not in _RING:
            return term
        monomials = []
        for monomial, coefficient in sympy.expand(expression(term)).as_coefficients_dict().items():
            powers = monomial.as_powers_dict().items() if monomial != 1 else ()
            ordered = sorted((factors[atom] for atom, n in powers for _ in range(n)), key=lambda f: f[0])
            value = t.mul(t.const(int(coefficient)), reduce(t.mul, (f[1] for f in ordered), t.ONE))
            monomials.append(([f[0] for f in ordered], value))
        return reduce(t.add, (value for _, value in sorted(monomials, key=lambda m: m[0])), t.ZERO)

    def step(term: Term) -> Term:
        if term.op in _RING:
            return term
        return t.rebuild(term, tuple(map(normal_form, term.args)))

    return t.transform(formula, step)
