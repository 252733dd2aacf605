"""Every way of rounding a quotient, from one division of the magnitudes, so that a proof meets few divisions."""

from __future__ import annotations

from verify.smt.terms.values import Bool, Int, integer, ite


class Quotient:
    """Of `a` by a `b` that is not zero."""

    def __init__(self, a: Int, b: Int) -> None:
        self._whole, self._rest = abs(a) // abs(b), abs(a) % abs(b)
        self._dividend_is_negative, self._is_negative = a < 0, (a < 0) != (b < 0)

    @property
    def is_exact(self) -> Bool:
        return self._rest == 0

    def _outward(self) -> Int:
        return self._whole + ite(self.is_exact, integer(0), integer(1))

    def toward_zero(self) -> Int:
        return ite(self._is_negative, -self._whole, self._whole)

    def floor(self) -> Int:
        return ite(self._is_negative, -self._outward(), self._whole)

    def ceiling(self) -> Int:
        return ite(self._is_negative, -self._whole, self._outward())

    def remainder(self) -> Int:
        """That of `toward_zero`."""
        return ite(self._dividend_is_negative, -self._rest, self._rest)
