"""A producer of a matched op that touches memory. Any code may stand between the two."""

from __future__ import annotations

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.ir.ssa import Operation, Value
from verify.semantics.buffers import Storage
from verify.semantics.effects import State
from verify.semantics.memory import Memory, Replaced, unknown_contents
from verify.semantics.memrefs import Backing, MemRef
from verify.semantics.sides import World
from verify.semantics.tensors import Tensor
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import TRUE, is_concrete


def state_before(producer: Operation) -> State:
    """Memory may have held anything then. In a counterexample nothing stands between, so it holds the input."""
    if is_concrete():
        return State()
    return State(Memory(Replaced(None, lambda _: TRUE, unknown_contents(Key("earlier contents", producer.label)))))


def check_effects(producer: Operation, before: State, after: State) -> None:
    """It may read, and allocate."""
    old, new = before.memory, after.memory
    if new.outside is not old.outside or new.freed or new.sealed or new.restricted or after.calls is not before.calls:
        raise Unsupported(f"{producer.name} as a producer, since it changes memory")
    if new.local:
        raise Unsupported(f"{producer.name} as a producer, since it fills a new buffer")
    if not new.born:
        ir_context().note_bound("memrefs", "what a producer has read is not freed before the matched op")


def as_found_later(world: World, value: Value, result: Tensor) -> Tensor:
    """A new buffer may since have been written, or viewed by another operand. So it is like an argument's."""
    if is_concrete() or not isinstance(result, MemRef):
        return result

    def later(backing: Backing) -> Backing:
        if backing.buffer.storage is not Storage.LOCAL:
            return backing
        own = world.memref(value.name, value.type, Storage.ARGUMENT).backings[0].buffer
        traits = {name: getattr(own, name) for name in ("name", "storage", "contents", "base", "may_overlap")}
        return evolve(backing, buffer=evolve(backing.buffer, **traits))

    return evolve(result, backings=list(map(later, result.backings)))
