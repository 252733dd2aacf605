"""Pairs of functions that do the same assignments to elements, each in an order of its own.

Whether they agree turns on the dependences among the elements, and on whether the buffers overlap.
"""

from dataclasses import dataclass
from itertools import count

from .programs import DYNAMIC, MASK, STATIC, VECTOR

_BUFFERS = {"%a": DYNAMIC, "%b": STATIC, "%own": STATIC}
_SLICE = "memref<?xi2, strided<[1], offset: ?>>"
_CONSTANTS = "\n".join(f"%c{number} = arith.constant {number} : index" for number in range(7))
_MAPS = '{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}'


@dataclass(frozen=True)
class _Assignment:
    """`to[i + to_shift] = operation(read[i + read_shift], other)`. Without an operation it is `other` itself."""

    to: str
    to_shift: int
    read: str
    read_shift: int
    operation: str
    other: str


class _Schedule:
    def __init__(self, rng, assignments, end):
        self._rng, self._assignments, self._end, self._names = rng, assignments, end, count()

    def _body(self, assignments, index="%i"):
        lines = []
        for each in assignments:
            v, value = f"%v{next(self._names)}", each.other
            lines += [f"{v}i = arith.index_cast {index} : index to i2"] * (value == "counter")
            value = f"{v}i" if value == "counter" else value
            if each.operation:
                lines.append(f"{v}r = arith.addi {index}, %c{each.read_shift} : index")
                lines.append(f"{v}e = memref.load {each.read}[{v}r] : {_BUFFERS[each.read]}")
                lines.append(f"{v} = arith.{each.operation} {v}e, {value} : i2")
            lines.append(f"{v}w = arith.addi {index}, %c{each.to_shift} : index")
            lines.append(f"memref.store {v if each.operation else value}, {each.to}[{v}w] : {_BUFFERS[each.to]}")
        return "\n".join(lines)

    def _loop(self, body, lower="%c0", upper=None, step="%c1"):
        return f"scf.for %i = {lower} to {upper or self._end} step {step} {{\n{body}\n}}"

    def plain(self, own):
        return self._loop(self._body(own))

    def parallel(self, own):
        return f"scf.parallel (%i) = (%c0) to ({self._end}) step (%c1) {{\n{self._body(own)}\n}}"

    def backward(self, own):
        index = f"%k = arith.subi {self._end}, %i : index\n%j = arith.subi %k, %c1 : index"
        return self._loop(f"{index}\n{self._body(own, '%j')}")

    def even_then_odd(self, own):
        return "\n".join(self._loop(self._body(own), lower, step="%c2") for lower in ("%c0", "%c1"))

    def split(self, own):
        middle = f"%m{next(self._names)}"
        first = f"{middle} = arith.minsi {self._end}, %c{self._rng.choice([1, 2, 5])} : index"
        return "\n".join([first, self._loop(self._body(own), upper=middle), self._loop(self._body(own), middle)])

    def tiled(self, own):
        size = f"%c{self._rng.choice([2, 3])}"
        bound = f"%k = arith.subi {self._end}, %i : index\n%l = arith.minsi %k, {size} : index"
        inner = f"scf.for %t = %c0 to %l step %c1 {{\n%j = arith.addi %i, %t : index\n{self._body(own, '%j')}\n}}"
        return self._loop(f"{bound}\n{inner}", step=size)

    def vectorized(self, own):
        lines = [f"%k = arith.subi {self._end}, %i : index", f"%mask = vector.create_mask %k : {MASK}"]
        for each in own:
            v = f"%v{next(self._names)}"
            lines.append(f"{v}x = vector.broadcast {each.other} : i2 to {VECTOR}")
            if each.operation:
                lines.append(f"{v}r = arith.addi %i, %c{each.read_shift} : index")
                lines.append(
                    f"{v}e = vector.transfer_read {each.read}[{v}r], %x, %mask : {_BUFFERS[each.read]}, {VECTOR}"
                )
                lines.append(f"{v} = arith.{each.operation} {v}e, {v}x : {VECTOR}")
            lines.append(f"{v}w = arith.addi %i, %c{each.to_shift} : index")
            value = v if each.operation else f"{v}x"
            lines.append(f"vector.maskedstore {each.to}[{v}w], %mask, {value} : {_BUFFERS[each.to]}, {MASK}, {VECTOR}")
        return self._loop("\n".join(lines), step="%c3")

    def structured(self, own):
        lines = []
        for each in own:
            v = f"%v{next(self._names)}"
            lines.append(f"{v}n = arith.maxsi {self._end}, %c0 : index")
            views = [("w", each.to, each.to_shift), *[("r", each.read, each.read_shift)] * bool(each.operation)]
            for view, name, shift in views:
                lines.append(f"{v}{view} = memref.subview {name}[%c{shift}] [{v}n] [1] : {_BUFFERS[name]} to {_SLICE}")
            body = f"^bb0(%e: i2, %o: i2): %r = arith.{each.operation} %e, {each.other} : i2 linalg.yield %r : i2"
            generic = f"linalg.generic {_MAPS} ins({v}r : {_SLICE}) outs({v}w : {_SLICE}) {{ {body} }}"
            lines.append(generic if each.operation else f"linalg.fill ins({each.other} : i2) outs({v}w : {_SLICE})")
        return "\n".join(lines)

    def function(self):
        ways = [self.plain, self.plain, self.parallel, self.backward, self.even_then_odd, self.split, self.tiled]
        if all(each.other != "counter" for each in self._assignments):
            ways += [self.vectorized, self.structured, self.structured]
        groups = self._rng.choice([[self._assignments], [[each] for each in self._assignments]])
        lines = [
            f"func.func @f(%x: i2, %n: index, %a: {DYNAMIC}, %b: {STATIC}) -> vector<6xi2> {{",
            _CONSTANTS,
            f"%size = memref.dim %a, %c0 : {DYNAMIC}",
            f"%own = memref.alloca() : {STATIC}",
            f"%old = vector.load %b[%c0] : {STATIC}, vector<6xi2>",
            f"vector.store %old, %own[%c0] : {STATIC}, vector<6xi2>",
            *(self._rng.choice(ways)(own) for own in groups),
            f"%new = vector.load %own[%c0] : {STATIC}, vector<6xi2>",
        ]
        return "\n".join([*lines, "return %new : vector<6xi2>", "}\n"])


def two_schedules(rng):
    def place():
        return rng.choice(["%a", "%a", "%b", "%own"]), rng.choice([0, 0, 0, 1])

    assignments = [
        _Assignment(*place(), *place(), rng.choice(["addi", "xori", "muli", ""]), rng.choice(["%x", "%x", "counter"]))
        for _ in range(rng.choice([1, 1, 2]))
    ]
    end = rng.choice(["%n", "%n", "%size", "%c5"])
    return [_Schedule(rng, assignments, end).function() for _ in range(2)]
