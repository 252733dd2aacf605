"""Constants that lie on the boundaries of their types, as MLIR's text has them."""

from __future__ import annotations

from random import Random

from verify.generate.plain_values import plain_values
from verify.generate.programs.plain_types import SCALAR, PlainType, family_of, width_of
from verify.ir.elements import Element

_MAX_LISTED = 32
"""A constant with more elements is a splat."""


def boundary_integer(rng: Random, element: str) -> int:
    """Half are small. The others are near an end of the type or a power of two, or anywhere."""
    width = width_of(element)
    half, power = 1 << max(width - 1, 0), 1 << rng.randrange(max(width, 1))
    small = rng.choice((0, 0, 0, 0, 0, 1, 1, 1, -1, -1, 2, 2, 3, 4, 5, 8, -2, -3))
    edge = rng.choice(
        (half - 1, half - 1, -half, -half, 1 - half, half - 2, width, width - 1, power, power - 1, -power, power + 1)
    )
    number = rng.choices((small, edge, rng.randrange(2 * width + 1), rng.randrange(-half, half)), (10, 6, 2, 2))[0]
    return number % (2 * half) if family_of(element) == "ui" else (number + half) % (2 * half) - half


def extreme_text(rng: Random, element: str) -> str:
    """At an end of the type's range, where arithmetic on constants overflows."""
    if family_of(element) == "float":
        return hex(plain_values(Element.float_named(element))[-rng.randint(1, 2)] % (1 << width_of(element)))
    half = 1 << max(width_of(element) - 1, 0)
    return str(rng.choice((half - 1, half - 1, -half, 1 - half)))


def _float_text(rng: Random, element: str) -> str:
    if rng.random() < 0.5 and not element.endswith("U"):  # An unsigned format has few of these.
        return rng.choice(("0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-0.5", "3.0", "-2.0", "0.75"))
    return hex(rng.choice(plain_values(Element.float_named(element))) % (1 << width_of(element)))


def element_text(rng: Random, element: str) -> str:
    match family_of(element):
        case "float":
            return _float_text(rng, element)
        case "complex":
            return "({}, {})".format(*(element_text(rng, element[8:-1]) for _ in range(2)))
    number = boundary_integer(rng, element)
    return ("true" if number else "false") if element == "i1" else str(number)


def _nested(rng: Random, element: str, sizes: tuple[int, ...]) -> str:
    if not sizes:
        return element_text(rng, element)
    return "[" + ", ".join(_nested(rng, element, sizes[1:]) for _ in range(sizes[0])) + "]"


def constant_text(rng: Random, type_: PlainType, element: str | None = None) -> str:
    """An attribute with its type, which is static. `element` makes it that scalar, or a splat of it."""
    if type_.container == SCALAR:
        text = element or element_text(rng, type_.element)
        return text if text in ("true", "false") else f"{text} : {type_}"
    is_splat = element or type_.scalable or not 0 < type_.count <= _MAX_LISTED or rng.random() < 0.5
    return f"dense<{element or _nested(rng, type_.element, () if is_splat else type_.sizes)}> : {type_}"
