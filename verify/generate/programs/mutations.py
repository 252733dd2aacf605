"""Small changes to a program that often leave it valid: of widths, shapes, constants, flags, numbers and operands."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import TypeVar

from attrs import evolve

from verify.asm.syntax import OpSyntax
from verify.generate.programs.builder import ELEMENTS, Misfit
from verify.generate.programs.from_schemas import enum_text, signature_of
from verify.generate.programs.literals import constant_text, extreme_text
from verify.generate.programs.plain_types import MEMREF, PlainType, family_of
from verify.generate.programs.specimen import ELEMENT, SIZE, Specimen, is_constant, operands_of, results_of
from verify.ir.schema import SEGMENT_SIZES, EnumSchema, OpSchema, Sort

T = TypeVar("T")

_NUMBER = re.compile(r"(?<![\w.#@%-])-?\d+(?![\w.])")
_DYNAMIC = -(1 << 63)
"""How a list of static numbers says that an operand has one."""
_TRIES = 12


class _Mutator:
    def __init__(self, specimen: Specimen, rng: Random, schemas: Mapping[str, OpSchema]) -> None:
        self._it, self._rng, self._schemas = specimen, rng, schemas

    def _pick(self, options: Iterable[T]) -> T:
        if not (own := list(options)):
            raise Misfit
        return self._rng.choice(own)

    def _near(self, number: int) -> int:
        if self._rng.random() < 0.03:
            return self._pick((1 << 31, (1 << 32) + 1, (1 << 63) - 1))
        return self._pick(each for each in (0, 1, 1, 2, 3, -1, number + 1, number - 1, 2 * number) if each != number)

    def _redraw(self, op: OpSyntax, is_extreme: bool = False) -> None:
        type_, own = PlainType.parse(op.result_types[0]), op.properties or op.attributes
        if not (type_ and type_.is_static and own):
            raise Misfit
        has_range = type_.family in ("i", "index", "float") and type_.element != "i1"
        element = extreme_text(self._rng, type_.element) if is_extreme and has_range else None
        own[next(iter(own))] = constant_text(self._rng, type_, element)

    def _retype(self, change: Callable[[str], str]) -> None:
        """The old contents of a constant may not fit its new type."""
        constants = {op: op.result_types for op in self._it.inner_ops if is_constant(op)}
        self._it.retype(change)
        for op, old in constants.items():
            if op.result_types != old and not re.match(
                r"(dense<)?[01](\.0+e\+00)?>? ", "".join(op.properties.values())
            ):
                self._redraw(op)

    def width(self) -> None:
        old = self._pick(each for each in ELEMENT.findall(" ".join(self._it.types)) if each not in ("index", "i1"))
        alike = {
            name: odds**0.5 for name, odds in ELEMENTS.items() if family_of(name) == family_of(old) and name != old
        }
        new = self._rng.choices(list(alike), list(alike.values()))[0] if alike else "i32"
        self._retype(lambda type_: ELEMENT.sub(lambda found: new if found[0] == old else found[0], type_))

    def size(self) -> None:
        """Each size of one value, and most often the numbers that repeat it."""
        old = self._pick(SIZE.findall(" ".join(self._it.types)))
        new = self._pick(("1", "1", "?", "0", "2", "3", str(abs(self._near(4 if old == "?" else int(old))))))
        self._retype(lambda type_: SIZE.sub(lambda found: new if found[0] == old else found[0], type_))
        for op in self._it.inner_ops if new != "?" and self._rng.random() < 0.7 else ():
            for key, text in op.properties.items():
                if re.search("size|shape|tile", key):
                    op.properties[key] = _NUMBER.sub(lambda found: new if found[0] == old else found[0], text)

    def one_type(self) -> None:
        """One size, stride or offset, in each value of one type."""
        old = self._pick(each for each in self._it.types if "<" in each)
        found = self._pick([*SIZE.finditer(old), *_NUMBER.finditer(old)])
        number = str(abs(self._near(4 if found[0] == "?" else int(found[0]))))
        part = self._pick((f"[{found[0]}]", "1", number) if old.startswith("vector") else ("?", "?", "1", number))
        self._retype(lambda type_: old[: found.start()] + part + old[found.end() :] if type_ == old else type_)

    def constant(self) -> None:
        self._redraw(self._pick(op for op in self._it.inner_ops if is_constant(op) and op.results))

    def _short_attributes(self) -> Iterator[tuple[dict[str, str], str, str]]:
        """Each with the dictionary that holds it, and its key there."""
        for own in (each for op in self._it.inner_ops for each in (op.properties, op.attributes)):
            yield from ((own, key, text) for key, text in own.items() if key != SEGMENT_SIZES and len(text) < 1000)

    def number(self) -> None:
        """In an attribute, such as a bound, a stride, an axis or a term of a map."""
        own, key, found = self._pick(
            (own, key, found)
            for own, key, text in self._short_attributes()
            for found in _NUMBER.finditer(text)
            if int(found[0]) != _DYNAMIC
        )
        own[key] = own[key][: found.start()] + str(self._near(int(found[0]))) + own[key][found.end() :]

    def order(self) -> None:
        """Two entries of a list, or two results of a map, change places."""
        own, key, found = self._pick(
            (own, key, found)
            for own, key, text in self._short_attributes()
            for found in re.finditer(r"(?<=[ (\[])(?=(\w+), (\w+)[,)\]>](?![^>]* -> ))", text)
            if found[1] != found[2]
        )
        own[key] = f"{own[key][: found.start()]}{found[2]}, {found[1]}{own[key][found.end(2) :]}"

    def flag(self) -> None:
        op, part = self._pick(
            (op, part)
            for op in self._it.inner_ops
            if op.name in self._schemas
            for part in self._schemas[op.name].attributes.values()
            if part.type.enum or part.type.sort is Sort.UNIT
        )
        if part.type.enum:
            text = enum_text(self._rng, part.type.enum)
            alike = [each for each in self._it.inner_ops if part.name in each.properties and part.type.enum.has_flags]
            for each in (op, *(alike if self._rng.random() < 0.5 else ())):
                each.properties[part.name] = text
        elif op.properties.pop(part.name, None) is None:
            op.properties[part.name] = ""

    def corner(self) -> None:
        """Each constant is extreme, and every op has the same flags. One change at a time seldom gets there."""
        before, chosen = self._it.text, dict[EnumSchema, str]()
        for op in self._it.inner_ops:
            # A huge index would only put an access out of bounds.
            if is_constant(op) and op.results and op.result_types != ["index"]:
                self._redraw(op, is_extreme=True)
            for part in self._schemas[op.name].attributes.values() if op.name in self._schemas else ():
                if (enum := part.type.enum) and enum.has_flags:
                    some = evolve(enum, cases=tuple(case for case in enum.cases if case[2]) or enum.cases)
                    op.properties[part.name] = chosen.setdefault(enum, enum_text(self._rng, some))
        if self._it.text == before:
            raise Misfit

    def truth(self) -> None:
        own, key, found = self._pick(
            (own, key, found)
            for op in self._it.inner_ops
            for own in (op.properties, op.attributes)
            for key, text in own.items()
            for found in re.finditer(r"\b(true|false)\b", text[:1000])
        )
        own[key] = own[key][: found.start()] + str(found[0] == "false").lower() + own[key][found.end() :]

    def _use(self) -> tuple[OpSyntax, int]:
        return self._pick(
            (op, n) for op in self._it.inner_ops if op is not self._it.terminator for n in range(len(op.operands))
        )

    def swap(self) -> None:
        op, one = self._use()
        name, type_ = operands_of(op)[one]
        other = self._pick(n for n, each in enumerate(operands_of(op)) if each[1] == type_ and each[0] != name)
        op.operands[one], op.operands[other] = op.operands[other], name

    def rewire(self) -> None:
        op, number = self._use()
        name, type_ = operands_of(op)[number]
        op.operands[number] = self._pick(each for each, own in self._it.visible_at(op) if own == type_ and each != name)

    def constant_operand(self) -> None:
        op, number = self._use()
        text = op.operand_types[number]
        if not (type_ := PlainType.parse(text)) or type_.container == MEMREF:
            raise Misfit
        if self._rng.random() < 0.1:
            op.operands[number] = self._it.add_constant("ub.poison", {}, text)
        elif type_.is_static and type_.family in ("i", "index", "float"):
            value = f"{self._near(2)} : index" if text == "index" else constant_text(self._rng, type_)
            op.operands[number] = self._it.add_constant("arith.constant", {"value": value}, text)
        else:
            raise Misfit

    def unknown_operand(self) -> None:
        op, number = self._use()
        if not self._it.terminator or op.operands[number] in dict(self._it.body.arguments):
            raise Misfit
        op.operands[number] = self._it.add_argument(op.operand_types[number])

    def sibling(self) -> None:
        """Another op of the dialect that takes and gives the same."""
        op = self._pick(op for op in self._it.inner_ops if op.name in self._schemas and op.operands and op.results)
        old, prefix = self._schemas[op.name], op.name.partition(".")[0] + "."

        new = self._pick(
            each
            for name, each in self._schemas.items()
            if name.startswith(prefix)
            and each is not old
            and not each.regions
            and signature_of(each) == signature_of(old)
        )
        op.name, op.properties = new.name, {key: text for key, text in op.properties.items() if key in new.attributes}

    def repeat(self) -> None:
        """An op is applied again, to its own result."""
        op = self._pick(
            op
            for op in self._it.inner_ops
            if len(op.results) == 1 and not op.regions and op.result_types[0] in op.operand_types
        )
        twin = self._it.duplicate(op)
        self._it.replace_uses(op.results[0], twin.results[0])
        twin.operands[self._pick(n for n, each in enumerate(op.operand_types) if each == op.result_types[0])] = (
            op.results[0]
        )

    def second_use(self) -> None:
        """The function returns one more value."""
        end = self._pick(filter(None, [self._it.terminator]))
        values = (each for op in self._it.body.ops if not is_constant(op) for each in results_of(op))
        self._it.set_returned([*operands_of(end), self._pick(each for each in values if each[0] not in end.operands)])


# The first keep nearly every program valid. The others take more risk, and reach what no recipe builds.
_SAFE: Mapping[Callable[[_Mutator], None], float] = {
    _Mutator.constant: 4,
    _Mutator.flag: 3,
    _Mutator.corner: 5,
    _Mutator.swap: 2,
    _Mutator.rewire: 3,
    _Mutator.constant_operand: 4,
    _Mutator.unknown_operand: 1.5,
    _Mutator.sibling: 2,
    _Mutator.repeat: 1,
    _Mutator.second_use: 0.5,
    _Mutator.truth: 1,
}
_RISKY: Mapping[Callable[[_Mutator], None], float] = {
    _Mutator.width: 3,
    _Mutator.size: 4,
    _Mutator.one_type: 3,
    _Mutator.number: 6,
    _Mutator.order: 3,
}


def mutated(specimen: Specimen, rng: Random, schemas: Mapping[str, OpSchema], daring: float) -> Specimen:
    """A copy with a change or a few. `daring` scales the odds of those that may well make it invalid."""
    odds = {**_SAFE, **{change: weight * daring for change, weight in _RISKY.items()}}
    mutant, wanted = specimen.copy(), rng.choice((1, 1, 1, 2, 2, 3))
    for change in rng.choices(list(odds), list(odds.values()), k=_TRIES):
        attempt = mutant.copy()
        try:
            change(_Mutator(attempt, rng, schemas))
        except Misfit:
            continue
        mutant, wanted = attempt, wanted - 1
        if not wanted:
            break
    return mutant
