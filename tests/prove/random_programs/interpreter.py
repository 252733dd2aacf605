"""Runs a function on one input. It is written from the ops' descriptions, and imports nothing of the engine.

A vector or a tensor is a tuple of elements.
"""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

from .arithmetic import BINARY, binary, cast, comparison, select
from .syntax import element_of, length_of, width_of
from .values import Input, Undefined, applied, signed

DYNAMIC, MAX_STEPS = -(1 << 63), 200_000
OUTSIDE, APART = "outside", 1 << 70
"""All memref arguments lie in one memory. This is a distance at which two cannot overlap."""
_KINDS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}


class Endless(Exception):
    pass


class Unfilled(Exception):
    """A fresh buffer is read, which may give anything. The interpreter makes no choices."""


@dataclass(frozen=True)
class View:
    buffer: object
    start: object
    """Of the memref argument that it comes from."""
    size: object
    offset: int = 0
    stride: int = 1


@dataclass(frozen=True)
class Memory:
    """What a caller or a callee can reach."""

    stored: dict
    era: int
    """How many calls have overwritten all of it."""

    def __getitem__(self, place):
        return self.stored[place] if place in self.stored else Input(("cell", self.era, place), "i2")


@dataclass(frozen=True)
class Event:
    """A call, or the return."""

    name: str
    values: list
    memory: Memory


class Run:
    """`events` has all that it did, up to where it became undefined if it did."""

    def __init__(self, function, inputs, max_steps=MAX_STEPS):
        self.events, self._inputs, self._steps_left = [], inputs, max_steps
        self._values, self._locals, self._outside, self._accesses = {}, {}, Memory({}, 0), []
        self._on_heap, self._freed = set(), set()
        [region] = function.regions
        try:
            results = self._region(region, [self._argument(*each) for each in enumerate(region[0].arguments.values())])
            self._note("return", results)
        except Undefined:
            pass

    def _argument(self, number, type_):
        if type_.startswith("memref"):
            size = length_of(type_) or Input(("size", number), "size")
            has_first = any(isinstance(each, View) for each in self._values.values())
            self._values[number] = View(OUTSIDE, Input(("start", number), "distance") if has_first else 0, size)
            return self._values[number]
        if "<" in type_:
            return tuple(Input(("argument", number, lane), element_of(type_)) for lane in range(length_of(type_)))
        return Input(("argument", number, 0), type_)

    def _note(self, name, values):
        flat = [lane for value in values for lane in (value if isinstance(value, tuple) else [value])]
        self.events.append(Event(name, flat, Memory(dict(self._outside.stored), self._outside.era)))

    def _region(self, blocks, arguments):
        """The operands of the op that leaves it."""
        block = blocks[0]
        while True:
            self._values.update(zip(block.arguments, arguments, strict=True))
            self._steps_left -= len(block.ops)
            if self._steps_left < 0:
                raise Endless
            for op in block.ops[:-1]:
                results = self._results(op, [self._values[name] for name in op.operands])
                self._values.update(zip(op.results, results, strict=True))
            last = block.ops[-1]
            arguments, label = [self._values[name] for name in last.operands], last.successors[:1]
            if not label:
                return arguments
            if last.name == "cf.cond_br":
                split = 1 + last.numbers("operandSegmentSizes")[1]
                is_taken = self._inputs.defined(arguments[0])
                arguments, label = (arguments[1:split], label) if is_taken else (arguments[split:], last.successors[1:])
            block = next(each for each in blocks if [each.label] == label)

    def _results(self, op, operands):
        dialect, _, name = op.name.partition(".")
        if name == "select" and op.result_types[0].startswith("memref"):
            return [select(self._inputs[operands[0]], *operands[1:])]
        if dialect == "arith" and operands:
            if "<" not in op.result_types[0]:
                return [self._element(op, name, *operands)]
            lanes = (each if isinstance(each, tuple) else (each,) * len(operands[-1]) for each in operands)
            return [tuple(self._element(op, name, *each) for each in zip(*lanes, strict=True))]
        results = getattr(self, f"{dialect}_{name}")(op, *operands)
        return results if isinstance(results, list) else [results] * len(op.results)

    def _element(self, op, name, *operands):
        width = width_of(op.operand_types[-1])
        if name in BINARY:
            return binary(self._inputs, name, width, *operands, op.attributes)
        if name == "cmpi":
            return applied(comparison(int(op.attribute("predicate")), width), *operands)
        if name == "select":
            return applied(select, *operands)
        is_signed = {"index_cast": True, "extsi": True, "index_castui": False, "extui": False, "trunci": False}[name]
        return applied(cast(is_signed, width, width_of(op.result_types[0])), *operands)

    def _index(self, value):
        return signed(self._inputs.defined(value))

    def _mixed(self, op, name, values):
        return [self._index(next(values)) if each == DYNAMIC else each for each in op.numbers(name)]

    def arith_constant(self, op):
        [type_], text = op.result_types, op.attribute("value", "[^:}]*").replace("true", "1").replace("false", "0")
        numbers = tuple(int(each) % (1 << width_of(type_)) for each in re.findall(r"-?\d+", text))
        return numbers * (length_of(type_) // len(numbers)) if "<" in type_ else numbers[0]

    def ub_poison(self, op):
        return (None,) * length_of(op.result_types[0]) if "<" in op.result_types[0] else None

    def affine_apply(self, op, *operands):
        inputs, results = op.attribute("map", "affine_map<.*?->.*?>")[:-1].split("->")
        numbers = [self._inputs[each] for each in operands]
        if None in numbers:
            return None
        names = dict(zip(re.findall(r"[ds]\d+", inputs), map(signed, numbers), strict=True))
        divisors = re.findall(r"(?:mod|floordiv) (\w+)", results)
        if any(int(names.get(each, each)) <= 0 for each in divisors):
            raise Undefined
        return eval(results.replace("mod", "%").replace("floordiv", "//"), names) % (1 << 64)

    def func_call(self, op, *operands):
        number = len(self.events)
        views = [each for each in operands if isinstance(each, View)]
        parts = [part for each in views for part in (each.start, each.size, each.offset, each.stride)]
        self._note(op.attribute("callee", r"@\w+"), [*(each for each in operands if each not in views), *parts])
        if self._outside.era or self._inputs[Input(("callees write",), "flag")]:
            self._outside = Memory({}, number + 1)
        return Input(("answer", number), "i2")

    def scf_if(self, op, condition):
        region = op.regions[not self._inputs.defined(condition)]
        return self._region(region, []) if region else []

    def scf_index_switch(self, op, value):
        cases, number = op.numbers("cases"), self._index(value)
        return self._region(op.regions[cases.index(number) + 1 if number in cases else 0], [])

    def scf_execute_region(self, op):
        return self._region(op.regions[0], [])

    def _counter(self, op, bounds):
        width, is_unsigned = width_of(op.operand_types[0]), "unsignedCmp" in op.attributes
        numbers = map(self._inputs.defined, bounds)
        lower, upper, step = (each if is_unsigned else signed(each, width) for each in numbers)
        if step <= 0 or (lower < upper and upper + (lower - upper) % step >= 1 << (width - (not is_unsigned))):
            raise Undefined
        return (each % (1 << width) for each in range(lower, upper, step))

    def scf_for(self, op, *operands):
        values = list(operands[3:])
        for index in self._counter(op, operands[:3]):
            values = self._region(op.regions[0], [index, *values])
        return values

    def scf_while(self, op, *values):
        while True:
            condition, *passed = self._region(op.regions[0], values)
            if not self._inputs.defined(condition):
                return passed
            values = self._region(op.regions[1], passed)

    def _in_any_order(self, iteration, indices):
        touched = []
        for index in indices:
            start = len(self._accesses)
            iteration(index)
            own = self._accesses[start:]
            touched.append(({place for place, _ in own}, {place for place, is_write in own if is_write}))
        if any(a[0] & b[1] or a[1] & b[0] for a, b in combinations(touched, 2)):
            raise Undefined

    def scf_parallel(self, op, *operands):
        totals = list(operands[3:])

        def iteration(index):
            parts = zip(op.regions[0][0].ops[-1].regions, totals, self._region(op.regions[0], [index]), strict=True)
            totals[:] = [self._region(region, [total, value])[0] for region, total, value in parts]

        self._in_any_order(iteration, self._counter(op, operands[:3]))
        return totals

    def _cell(self, view, index, is_write):
        if view is None or view.buffer in self._freed or not 0 <= index < self._inputs[view.size]:
            raise Undefined
        place = self._inputs[view.start] + view.offset + index * view.stride
        self._accesses.append(((view.buffer, place), is_write))
        return place

    def _load(self, view, index):
        place = self._cell(view, index, is_write=False)
        if view.buffer is not OUTSIDE and place not in self._locals[view.buffer]:
            raise Unfilled
        return (self._outside if view.buffer is OUTSIDE else self._locals[view.buffer])[place]

    def _store(self, view, index, value):
        place = self._cell(view, index, is_write=True)
        (self._outside.stored if view.buffer is OUTSIDE else self._locals[view.buffer])[place] = value

    def memref_alloca(self, op):
        self._locals[len(self._locals)] = {}
        return View(len(self._locals) - 1, 0, length_of(op.result_types[0]))

    def memref_alloc(self, op):
        self._on_heap.add((view := self.memref_alloca(op)).buffer)
        return view

    def memref_dealloc(self, op, view):
        if view is None or view.buffer not in self._on_heap - self._freed:
            raise Undefined
        self._freed.add(view.buffer)

    def memref_load(self, op, view, index):
        return self._load(view, self._index(index))

    def memref_store(self, op, value, view, index):
        self._store(view, self._index(index), value)

    def memref_dim(self, op, view, axis):
        if self._index(axis):
            raise Undefined
        return view.size

    def memref_cast(self, op, view):
        return view

    def memref_subview(self, op, view, *operands):
        values, whole = iter(operands), self._inputs[view.size]
        [offset], [size], [stride] = (
            self._mixed(op, f"static_{each}s", values) for each in ("offset", "size", "stride")
        )
        if size < 0 or (size and not (0 <= offset < whole and 0 <= offset + (size - 1) * stride < whole)):
            raise Undefined
        return View(view.buffer, view.start, size, view.offset + offset * view.stride, view.stride * stride)

    def linalg_fill(self, op, value, view):
        for index in range(self._inputs[view.size]):
            self._store(view, index, value)

    def linalg_generic(self, op, *views):
        """Of one loop, with identity maps. An element that the body ignores is not read."""
        [size, *others] = {self._inputs[view.size] for view in views}
        if others:
            raise Undefined
        used = [any(name in each.operands for each in op.walk()) for name in op.regions[0][0].arguments]

        def iteration(index):
            elements = [is_used and self._load(view, index) for view, is_used in zip(views, used, strict=True)]
            self._store(views[-1], index, *self._region(op.regions[0], elements))

        self._in_any_order(iteration, range(size))

    def linalg_reduce(self, op, elements, init):
        return (reduce(lambda total, each: self._region(op.regions[0], [each, total])[0], elements, init[0]),)

    def vector_from_elements(self, op, *elements):
        return elements

    def vector_broadcast(self, op, value):
        return value if isinstance(value, tuple) else (value,) * length_of(op.result_types[0])

    tensor_from_elements, tensor_splat = vector_from_elements, vector_broadcast

    def tensor_extract(self, op, elements, index=0):
        if not 0 <= self._index(index) < len(elements):
            raise Undefined
        return elements[self._index(index)]

    def _position(self, op, vector, operands):
        [position] = self._mixed(op, "static_position", iter(operands))
        if not -1 <= position < len(vector):
            raise Undefined
        return position

    def vector_extract(self, op, vector, *operands):
        return (*vector, None)[self._position(op, vector, operands)]

    def vector_insert(self, op, value, vector, *operands):
        position = self._position(op, vector, operands)
        return tuple(None if position < 0 else value if position == n else each for n, each in enumerate(vector))

    def vector_shuffle(self, op, first, second):
        return tuple((*first, *second, None)[each] for each in op.numbers("mask"))

    def vector_create_mask(self, op, count):
        return tuple(int(lane < self._index(count)) for lane in range(length_of(op.result_types[0])))

    def vector_constant_mask(self, op):
        return self.vector_create_mask(op, *op.numbers("mask_dim_sizes"))

    def vector_reduction(self, op, vector, *start):
        kind = op.attribute("kind", r"#vector.kind<\w+").partition("<")[2]
        return reduce(lambda a, b: binary(self._inputs, _KINDS.get(kind, kind), 2, a, b), (*start, *vector))

    def _active(self, mask, length):
        return [self._inputs.defined(each) for each in mask or (1,) * length]

    def vector_maskedload(self, op, view, index, mask=None, others=()):
        start, lanes = self._index(index), enumerate(self._active(mask, length_of(op.result_types[0])))
        return tuple(self._load(view, start + lane) if is_active else others[lane] for lane, is_active in lanes)

    def vector_maskedstore(self, op, view, index, mask, vector):
        start = self._index(index)
        for lane, is_active in enumerate(self._active(mask, len(vector))):
            if is_active:
                self._store(view, start + lane, vector[lane])

    vector_load = vector_maskedload

    def vector_store(self, op, vector, view, index):
        self.vector_maskedstore(op, view, index, None, vector)

    def _transferred(self, op, view, index, mask, length):
        """A lane past the end is left out, unless the op promises that there is none."""
        start, size, is_promised = self._index(index), self._inputs[view.size], "[true]" in op.attributes
        return [each and (is_promised or start + n < size) for n, each in enumerate(self._active(mask, length))]

    def vector_transfer_read(self, op, view, index, padding, mask=None):
        length = length_of(op.result_types[0])
        active = self._transferred(op, view, index, mask, length)
        return self.vector_maskedload(op, view, index, active, (padding,) * length)

    def vector_transfer_write(self, op, vector, view, index, mask=None):
        self.vector_maskedstore(op, view, index, self._transferred(op, view, index, mask, len(vector)), vector)
