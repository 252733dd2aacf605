"""Reads typed attributes: numbers, and tensors of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from hashlib import sha1

from verify.ir.attributes import Attribute, Form, static_count
from verify.ir.errors import Unsupported
from verify.ir.tensors import opaque_word
from verify.ir.types import Element, Type
from verify.readers.mlir.types import read_type
from verify.smt.softfloat import FORMATS
from verify.smt.values import Int, integer, ite
from verify.smt.words import Word

MAX_SPELLED_OUT = 1024
"""A longer constant is an unknown function wherever the position is symbolic."""

_TYPED = re.compile(r"(?:(dense|dense_resource)<(.*?)>|(\S+?))(?: : (.*))?")
_NUMBER = re.compile(r"[^][,\s]+")
_ALIGNMENT_BYTES = 4


def _bits(literal: str, element: Element) -> int:
    if literal in ("true", "false"):
        return int(literal == "true")
    if literal.startswith("0x") or not element.is_float:
        return int(literal, 0)
    # MLIR prints enough digits to give the same number again.
    return FORMATS[element.float_format.concrete()].round(Fraction(literal), literal.startswith("-"))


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
        return opaque_word(name, width, offset)

    name = f"constant({width}, {sha1(identity).hexdigest()})"
    return Attribute(type_, integer(form), lane)


def _from_bytes(type_: Type, form: Form, data: bytes) -> Attribute:
    count, width = static_count(type_).concrete(), type_.element.width.concrete()
    size = (width + 7) // 8
    if len(data) == count * size:
        return _listed(type_, form, data, lambda at: int.from_bytes(data[at * size : (at + 1) * size], "little"))
    if width == 1 and form is Form.DENSE and len(data) == (count + 7) // 8:
        return _listed(type_, form, b"bits" + data, lambda at: data[at // 8] >> at % 8)
    raise Unsupported(f"a constant of {count} elements in {len(data)} bytes")


def read_constant(text: str, resources: Mapping[str, str]) -> Attribute:
    found = _TYPED.fullmatch(text)
    if found is None or (found[3] and not re.fullmatch(r"true|false|-?\d[\w.+-]*", found[3])):
        raise Unsupported(f"the constant {text[:40]}")
    kind, contents = found[1], found[2] if found[1] else found[3]
    type_ = read_type(found[4] or ("i1" if contents in ("true", "false") else "i64"))
    if kind == "dense_resource":
        if contents not in resources:
            raise Unsupported(f"the resource {contents}, whose data is not in the file")
        return _from_bytes(type_, Form.RESOURCE, bytes.fromhex(resources[contents][2:])[_ALIGNMENT_BYTES:])
    if contents.startswith('"'):
        return _from_bytes(type_, Form.DENSE, bytes.fromhex(contents[3:-1]))
    literals = _NUMBER.findall(contents)
    if len(literals) == 1:
        bits = Word.of(type_.element.width, _bits(literals[0], type_.element))
        return Attribute.uniform(type_, bits.like(bits.signed))
    return _listed(type_, Form.DENSE, text.encode(), lambda at: _bits(literals[at], type_.element))
