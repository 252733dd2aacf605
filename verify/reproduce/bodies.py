"""Writes the statements of a function that makes values and prints them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count, product
from math import prod

from verify.asm.literals import nested
from verify.asm.printing import quoted
from verify.frontends.functions.difference import Contents

_SHAPED = re.compile(r"(tensor|vector|memref)<(?:[\d?*]+x)*(\w+)(, .*)?>")
_MAX_SPELLED_OUT = 64


class Body:
    """Of one function. Each method adds lines, and gives the name of any value that they define."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers = count()

    def value(self, text: str) -> str:
        self.lines.append(f"%v{(number := next(self._numbers))} = {text}")
        return f"%v{number}"

    def values(self, text: str, results: int) -> list[str]:
        self.lines.append(f"%v{(number := next(self._numbers))}:{results} = {text}")
        return [f"%v{number}#{each}" for each in range(results)]

    def say(self, text: str) -> None:
        self.lines.append(f"vector.print str {quoted(text + chr(10))}")

    def indices(self, coordinates: Sequence[int]) -> str:
        return ", ".join(self.value(f"arith.constant {index} : index") for index in coordinates)

    def scalar(self, text: str, type_: str) -> str:
        """A constant must be signless."""
        if signed := re.fullmatch(r"[su](i\d+)", type_):
            return self.value(
                f"builtin.unrealized_conversion_cast {self.scalar(text, signed[1])} : {signed[1]} to {type_}"
            )
        return self.value(f"arith.constant {text}" + f" : {type_}" * (not text.isalpha()))

    def constant(self, contents: Contents, type_: str) -> str:
        shaped = _SHAPED.fullmatch(type_)
        if shaped is None:
            return self.scalar(contents.listed.get((), contents.usual), type_)
        static = f"{shaped[1]}<{''.join(f'{size}x' for size in contents.shape)}{shaped[2]}{shaped[3] or ''}>"
        if 0 < prod(contents.shape) <= _MAX_SPELLED_OUT:
            texts = [contents.listed.get(at, contents.usual) for at in product(*map(range, contents.shape))]
            value = self.value(f"arith.constant dense<{nested(texts, contents.shape)}> : {static}")
        else:
            value = self.value(f"arith.constant dense<{contents.usual}> : {static}")
            for at, text in contents.listed.items():
                element = self.scalar(text, shaped[2])
                if shaped[1] == "vector":
                    value = self.value(f"vector.insert {element}, {value}{list(at)} : {shaped[2]} into {static}")
                else:
                    value = self.value(f"tensor.insert {element} into {value}[{self.indices(at)}] : {static}")
        return value if static == type_ else self.value(f"tensor.cast {value} : {static} to {type_}")

    def print_scalar(self, value: str, type_: str) -> None:
        width = 64 if type_ == "index" else int(type_.lstrip("subfi"))
        if "f" in type_:
            # Six digits may not tell two floats apart, so their bits follow.
            self.lines.append(f"vector.print {value} : {type_}")
            value, type_ = self.value(f"arith.bitcast {value} : {type_} to i{width}"), f"i{width}"
        if width <= 64:
            self.lines.append(f"vector.print {value} : {type_}")
        for shift in reversed(range(0, width, 64)) if width > 64 else ():
            shifted = self.value(f"arith.shrui {value}, {self.scalar(str(shift), type_)} : {type_}")
            self.print_scalar(self.value(f"arith.trunci {shifted} : {type_} to i64"), "i64")

    def print(self, value: str, type_: str, places: Sequence[Sequence[int]]) -> None:
        for coordinates in places:
            self._print_at(value, type_, coordinates)
        if not places:
            self._print_at(value, type_, None)

    def _print_at(self, value: str, type_: str, coordinates: Sequence[int] | None) -> None:
        """The element at `coordinates`, or else the sizes."""
        shaped = _SHAPED.fullmatch(type_)
        if shaped is None:
            self.print_scalar(value, type_)
        elif shaped[1] == "vector":
            if coordinates is not None:
                element = self.value(f"vector.extract {value}{list(coordinates)} : {shaped[2]} from {type_}")
                self.print_scalar(element, shaped[2])
        elif coordinates is not None:
            ranked = f"tensor<{'?x' * len(coordinates)}{shaped[2]}>" if "*" in type_ else type_
            value = value if ranked == type_ else self.value(f"tensor.cast {value} : {type_} to {ranked}")
            self.print_scalar(self.value(f"tensor.extract {value}[{self.indices(coordinates)}] : {ranked}"), shaped[2])
        else:
            rank = self.value(f"{shaped[1]}.rank {value} : {type_}")
            self.lines.append(f"scf.for %axis = {self.indices([0])} to {rank} step {self.indices([1])} {{")
            if type_.partition("<")[2][0] in "0123456789?*":
                self.print_scalar(self.value(f"{shaped[1]}.dim {value}, %axis : {type_}"), "index")
            self.lines.append("}")

    def function(self, header: str) -> str:
        return f"func.func {header} {{\n" + "".join(f"  {line}\n" for line in self.lines) + "}\n"
