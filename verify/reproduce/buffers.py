"""Writes the statements that make the memrefs of a counterexample, and print what is left in them."""

from __future__ import annotations

import re

from attrs import frozen

from verify.asm.printing import quoted
from verify.asm.syntax import items
from verify.frontends.functions.difference import Difference
from verify.frontends.functions.pools import View
from verify.reproduce.bodies import Body

_WATCHED = "watched"
_LAYOUTS = ("strided<", "affine_map<")


@frozen
class _Type:
    """The text of a memref's type."""

    text: str

    @property
    def element(self) -> str:
        return re.sub(r"^(?:[\d?*]+x)*", "", items(self.text[len("memref<") : -1])[0])

    @property
    def in_default_space(self) -> str:
        first, *rest = items(self.text[len("memref<") : -1])
        return f"memref<{', '.join([first, *(each for each in rest if each.startswith(_LAYOUTS))])}>"

    def most_general(self, rank: int) -> str:
        return f"memref<{'?x' * rank}{self.element}, strided<[{', '.join('?' * rank)}], offset: ?>>"


def _bytes(element: str) -> int:
    width = 64 if element == "index" else int(element.lstrip("subfi"))
    return 1 << max((width - 1).bit_length() - 3, 0)


def _holder_text(name: str, type_: str) -> str:
    return f'memref.global "private" @{quoted(f"held.{name}")} : memref<{type_}> = uninitialized\n'


def held(body: Body, name: str, type_: str) -> str:
    """What follows `memref.load`, to get a memref that one function leaves for another."""
    holder = body.value(f"memref.get_global @{quoted(f'held.{name}')} : memref<{type_}>")
    return f"{holder}[] : memref<{type_}>"


def accessor_text(name: str, type_: str) -> str:
    """A function that stands for a global, so that `main` can say where that lies."""
    body = Body()
    value = body.value(f"memref.load {held(body, name, type_)}")
    body.lines.append(f"return {value} : {type_}")
    return _holder_text(name, type_) + body.function(f"private @{quoted(name)}() -> {type_}")


def watched_text(difference: Difference) -> str:
    return _holder_text(_WATCHED, f"memref<?x{difference.watched_element}>") * bool(difference.watched)


class Buffers:
    """Allocates each pool when the first view of it is asked for."""

    def __init__(self, body: Body, difference: Difference) -> None:
        self._body, self._difference = body, difference
        self._pools: dict[str, str] = {}
        self._flat = f"memref<?x{difference.watched_element}>"

    def _from(self, start: int, pool: str, element: str) -> str:
        """Only `memref.view` moves a pointer, which a type without an offset needs."""
        body, [size] = self._body, self._difference.pools[pool].shape
        place = f"[{body.indices([start * _bytes(element)])}][{body.indices([size - start])}]"
        return body.value(f"memref.view {self._pools[pool]}{place} : memref<?xi8> to memref<?x{element}>")

    def _allocate(self, pool: str, element: str) -> None:
        body, contents = self._body, self._difference.pools[pool]
        size = body.indices([contents.shape[0] * _bytes(element)])
        self._pools[pool] = body.value(f"memref.alloc({size}) {{alignment = 64}} : memref<?xi8>")
        whole, usual = self._from(0, pool, element), body.scalar(contents.usual, element)
        bounds = f"{body.indices([0])} to {body.indices(contents.shape)} step {body.indices([1])}"
        body.lines.append(f"scf.for %at = {bounds} {{ memref.store {usual}, {whole}[%at] : memref<?x{element}> }}")
        for at, text in contents.listed.items():
            stored = f"{body.scalar(text, element)}, {whole}[{body.indices(at)}]"
            body.lines.append(f"memref.store {stored} : memref<?x{element}>")

    def _cast(self, op: str, value: str, old: str, new: str) -> str:
        return value if old == new else self._body.value(f"memref.{op} {value} : {old} to {new}")

    def view(self, view: View, text: str) -> str:
        body, type_ = self._body, _Type(text)
        if view.pool not in self._pools:
            self._allocate(view.pool, type_.element)
        base, general = self._from(view.start, view.pool, type_.element), type_.most_general(len(view.sizes))
        offset, sizes, strides = map(body.indices, ([view.offset], view.sizes, view.strides))
        layout = f"offset: [{offset}], sizes: [{sizes}], strides: [{strides}]"
        value = body.value(f"memref.reinterpret_cast {base} to {layout} : memref<?x{type_.element}> to {general}")
        value = self._cast("cast", value, general, type_.in_default_space)
        return self._cast("memory_space_cast", value, type_.in_default_space, text)

    def watch(self, value: str, text: str) -> None:
        """Keeps the whole buffer that `value` views."""
        body, plain = self._body, _Type(text).in_default_space
        value, size = self._cast("memory_space_cast", value, text, plain), max((0, *self._difference.offsets)) + 1
        layout = f"offset: [0], sizes: [{body.indices([size])}], strides: [1]"
        flat = body.value(f"memref.reinterpret_cast {value} to {layout} : {plain} to {self._flat}")
        body.lines.append(f"memref.store {flat}, {held(body, _WATCHED, self._flat)}")

    def _watched(self) -> str:
        return self._body.value(f"memref.load {held(self._body, _WATCHED, self._flat)}")

    def print_watched(self) -> None:
        body = self._body
        for offset in self._difference.offsets:
            element = body.value(f"memref.load {self._watched()}[{body.indices([offset])}] : {self._flat}")
            body.print_scalar(element, self._difference.watched_element)

    def print_view(self, value: str, text: str, rank: int) -> None:
        """Whether it views the watched buffer, and then its offset and strides."""
        body, type_ = self._body, _Type(text)
        general, value = type_.most_general(rank), self._cast("memory_space_cast", value, text, type_.in_default_space)
        value = self._cast("cast", value, type_.in_default_space, general)
        pointers = (
            body.value(f"memref.extract_aligned_pointer_as_index {own} : {own_type} -> index")
            for own, own_type in ((value, general), (self._watched(), self._flat))
        )
        body.say(f"in the buffer of {self._difference.watched}, then offset and strides")
        body.print_scalar(body.value(f"arith.cmpi eq, {', '.join(pointers)} : index"), "i1")
        types = ", ".join([f"memref<{type_.element}>", *["index"] * (1 + 2 * rank)])
        parts = body.values(f"memref.extract_strided_metadata {value} : {general} -> {types}", 2 + 2 * rank)
        for part in (parts[1], *parts[2 + rank :]):
            body.print_scalar(part, "index")
