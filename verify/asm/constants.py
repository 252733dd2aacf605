"""Reads typed attributes: numbers, and tensors of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from hashlib import sha1
from math import isinf

from verify.asm.syntax import items
from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.elements import Element
from verify.ir.types import Type, ranked_tensor_type
from verify.semantics.tensors import opaque_word
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import Int, integer, ite
from verify.smt.terms.words import Word

MAX_SPELLED_OUT = 1024
"""A longer constant is an unknown function wherever the position is symbolic."""

_TYPED = re.compile(r"(?:(dense|dense_resource|sparse)<(.*?)>|(\S+?))(?: : (.*))?")
_NUMBER = re.compile(r"\([^)]*\)|[^][,\s]+")
_ALIGNMENT_BYTES = 4


def _bits(literal: str, element: Element) -> int:
    if element.is_complex:
        real, imaginary = (_bits(part.strip(), element.part) for part in literal[1:-1].split(","))
        half = element.part.width.concrete()
        return real % (1 << half) | imaginary << half
    if literal in ("true", "false"):
        return int(literal == "true")
    if literal.startswith("0x") or not element.is_float:
        return int(literal, 0)
    # MLIR prints enough digits to give the same number again, but it reads them back as a double.
    form, is_negative = element.format, literal.startswith("-")
    bits, double = form.round(Fraction(literal), is_negative), float(literal)
    if form.width > 64 and (isinf(double) or form.round(Fraction(double), is_negative) != bits):
        raise Unsupported(f"the {form.name} constant {literal}, which MLIR cannot read back")
    return bits


def _listed(type_: Type, form: Form, identity: bytes, bits_at: Callable[[int], int]) -> Attribute:
    count, width = static_count(type_).concrete(), type_.element.width

    @cache
    def signed(offset: int) -> Int:
        return Word.of(width, bits_at(offset) if 0 <= offset < count else 0).signed

    def among(offset: Int, start: int, end: int) -> Int:
        if end - start <= 1:
            return signed(start)
        middle = (start + end) // 2
        return ite(offset < middle, among(offset, start, middle), among(offset, middle, end))

    def lane(offset: Int) -> Word:
        if offset.is_constant:
            return Word(width, signed(offset.concrete()))
        if count <= MAX_SPELLED_OUT:
            return Word(width, among(offset, 0, count))
        return opaque_word(key, width, offset)

    key = Key("constant", sha1(identity).hexdigest(), str(width))
    return Attribute(type_, integer(form), lane)


def _from_bytes(type_: Type, form: Form, data: bytes) -> Attribute:
    count, width = static_count(type_).concrete(), type_.element.width.concrete()
    size = (width + 7) // 8
    # Each part of a complex number is padded to whole bytes on its own.
    if len(data) == count * size and not (type_.element.is_complex and width % 16):
        return _listed(type_, form, data, lambda at: int.from_bytes(data[at * size : (at + 1) * size], "little"))
    if width == 1 and form is Form.DENSE and len(data) == (count + 7) // 8:
        return _listed(type_, form, b"bits" + data, lambda at: data[at // 8] >> at % 8)
    raise Unsupported(f"a constant of {count} elements in {len(data)} bytes")


def _from_hex(type_: Type, text: str) -> Attribute:
    return _from_bytes(type_, Form.DENSE, bytes.fromhex(text[3:-1]))


def _sparse(type_: Type, text: str) -> Attribute:
    """`text` is the coordinates and the values, if there are any. MLIR abbreviates either if all of it is alike."""
    sizes, element = [int(dim) for dim in type_.dims], type_.element
    if not sizes:
        raise Unsupported("a sparse constant of rank 0, which MLIR prints without its value")
    places, values = items(text) or ["[]", "[]"]
    if places.startswith('"'):
        data = bytes.fromhex(places[3:-1])
        numbers = [int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data), 8)]
    else:
        numbers = list(map(int, _NUMBER.findall(places))) * (1 if places.startswith("[") else len(sizes))
    count = len(numbers) // len(sizes)
    if values.startswith('"'):
        stored = len(values[3:-1]) // 2 // max((element.width.concrete() + 7) // 8, 1)
        row = _from_hex(ranked_tensor_type([max(stored, count)], Type(element)), values)
        listed = [row.lane(integer(at)).raw.concrete() for at in range(count)]
    else:
        listed = [_bits(literal, element) for literal in _NUMBER.findall(values)]
    by_offset: dict[int, int] = {}
    for entry in range(count):
        coordinates = zip(sizes, numbers[entry * len(sizes) : (entry + 1) * len(sizes)], strict=True)
        offset = reduce(lambda outer, pair: outer * pair[0] + pair[1], coordinates, 0)
        # Of two entries for one element, the first counts.
        by_offset.setdefault(offset, listed[entry if len(listed) > 1 else 0])
    return _scattered(type_, by_offset)


def _scattered(type_: Type, by_offset: Mapping[int, int]) -> Attribute:
    width, entries = type_.element.width, sorted(pair for pair in by_offset.items() if pair[1])

    def among(offset: Int, start: int, end: int) -> Int:
        if end - start == 1:
            return ite(offset == entries[start][0], Word.of(width, entries[start][1]).signed, integer(0))
        middle = (start + end) // 2
        return ite(offset < entries[middle][0], among(offset, start, middle), among(offset, middle, end))

    def lane(offset: Int) -> Word:
        if offset.is_constant or not entries:
            return Word(width, Word.of(width, by_offset.get(offset.term.param, 0) if entries else 0).signed)
        if len(entries) <= MAX_SPELLED_OUT:
            return Word(width, among(offset, 0, len(entries)))
        return opaque_word(key, width, offset)

    key = Key("sparse", sha1(str(entries).encode()).hexdigest(), str(width))
    return Attribute(type_, integer(Form.SPARSE), lane)


def read_complex(text: str, type_: Type) -> Attribute:
    """The array of two numbers in a `complex.constant`."""
    parts = ",".join(item.partition(" : ")[0] for item in items(text[1:-1]))
    bits = Word.of(type_.element.width, _bits(f"({parts})", type_.element))
    return Attribute.uniform(type_, bits.like(bits.signed))


def read_constant(text: str, resources: Mapping[str, str]) -> Attribute:
    found = _TYPED.fullmatch(text)
    if found is None or (found[3] and not re.fullmatch(r"true|false|-?\d[\w.+-]*", found[3])):
        raise Unsupported(f"the constant {text[:40]}")
    kind, contents = found[1], found[2] if found[1] else found[3]
    type_ = read_type(found[4] or ("i1" if contents in ("true", "false") else "i64"))
    if type_.element.is_opaque:
        raise Unsupported(f"a constant of the type {type_}")
    if kind == "sparse":
        return _sparse(type_, contents)
    if kind == "dense_resource":
        if contents not in resources:
            raise Unsupported(f"the resource {contents}, whose data is not in the file")
        return _from_bytes(type_, Form.RESOURCE, bytes.fromhex(resources[contents][2:])[_ALIGNMENT_BYTES:])
    if contents.startswith('"'):
        return _from_hex(type_, contents)
    literals = _NUMBER.findall(contents)
    if len(literals) == 1:
        bits = Word.of(type_.element.width, _bits(literals[0], type_.element))
        return Attribute.uniform(type_, bits.like(bits.signed))
    return _listed(type_, Form.DENSE, text.encode(), lambda at: _bits(literals[at], type_.element))
