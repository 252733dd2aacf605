"""Values that wait for an input until something needs it, so that only the inputs that matter are enumerated.

A number is its unsigned bits, and None is poison.
"""

from dataclasses import dataclass
from functools import cache


class Undefined(Exception):
    pass


@dataclass(frozen=True)
class Input:
    """`key` says which."""

    key: tuple
    type: str


@dataclass(frozen=True, eq=False)
class Pending:
    """What `function` will give. Two that are alike are one object."""

    function: object
    arguments: tuple


pending = cache(Pending)


def applied(function, *arguments):
    is_waiting = any(isinstance(each, Input | Pending) for each in arguments)
    return pending(function, arguments) if is_waiting else function(*arguments)


class Inputs:
    """One input of a function. `pick` is asked for each part that `known` lacks."""

    def __init__(self, known, pick):
        self.known, self._pick, self._values = known, pick, {}

    def __getitem__(self, value):
        if isinstance(value, Input):
            if value.key not in self.known:
                self.known[value.key] = self._pick(value, self.known)
            return self.known[value.key]
        if not isinstance(value, Pending):
            return value
        if value not in self._values:
            self._values[value] = value.function(*map(self.__getitem__, value.arguments))
        return self._values[value]

    def defined(self, value):
        if (number := self[value]) is None:
            raise Undefined
        return number


def signed(number, width=64):
    return number - (number >> (width - 1) << width)
