"""Valid instances of the ops of scf, and of the few of cf, func and ub that fit in one block."""

from __future__ import annotations

from functools import partial

from verify.generate.programs.builder import Builder, Value, declared, listed, typed, types_of
from verify.generate.programs.cookbook import never_alone, recipe
from verify.generate.programs.plain_types import I1, INDEX, SCALAR, TENSOR, PlainType, width_of
from verify.generate.programs.recipes.accesses import DATA, notes
from verify.generate.programs.recipes.loop_bodies import (
    add_effect,
    add_ops,
    arrow,
    assigned,
    branch_body,
    condition,
    constant_range,
    initial_values,
    loop_body,
    next_value,
    span_of,
    wrapped,
)

never_alone("scf", "condition forall.in_parallel reduce reduce.return yield")
never_alone("func", "call call_indirect constant func return")
never_alone("ub", "unreachable")

Range = tuple[Value, Value, Value]
"""The lower bound, the upper bound and the step."""


@recipe("cf", "assert")
def assertion(b: Builder, name: str) -> None:
    b.emit(f'{name} {condition(b)}, "failed"')


@recipe("ub", "poison")
def poison(b: Builder, name: str) -> None:
    type_ = b.new_type(b.pick((SCALAR, SCALAR, "vector", TENSOR)), DATA)
    b.emit(f"{name} : {type_}", type_)


def _counter_type(b: Builder) -> PlainType:
    return INDEX if b.chance(0.7) else PlainType(b.element(("i",), lambda each: width_of(each) > 2 or b.chance(0.2)))


def loop_range(b: Builder, type_: PlainType, natural: bool = False) -> Range:
    known, visible = notes(b).ranges, b.visible
    earlier = [each for each in known if each[0].type == type_ and all(value in visible for value in each)]
    earlier = [each for each in earlier if not natural or 0 <= (each[0].number or 0) <= 2]
    if earlier and b.chance(0.45):
        return b.pick(earlier)
    first, end, stride = constant_range(b, natural)
    if not natural and b.chance(0.08):
        # Where the signed and the unsigned order differ, and a counter may overflow.
        shift = (1 << width_of(type_.element) - 1) - b.pick((0, end, end + 1, end + stride))
        first, end = first + shift, end + shift
    run_time = b.pick(("", "", "", "", "", "", "u", "u", "u", "lu", "l", "s", "us", "lus", "+"))
    lower, upper, step = (
        b.existing(type_.__eq__, 0.5) or b.argument(type_) if part in run_time else wrapped(b, type_, number)
        for part, number in zip("lus", (first, end, stride), strict=True)
    )
    if run_time == "+":
        lower = b.value(type_)
        flags = b.pick(("", "", " overflow<nsw>", " overflow<nuw>"))
        upper = b.one(f"arith.addi {lower}, {wrapped(b, type_, end - first)}{flags} : {type_}", type_)
    if step.number is not None and step.number <= 0:
        step = b.argument(type_)
    known.append((lower, upper, step))
    return lower, upper, step


def note_counter(b: Builder, counter: Value, range_: Range) -> None:
    first, last = span_of(*(each.number for each in range_))
    notes(b).spans[counter] = (first, last) if abs(first) + abs(last) < 64 else (0, 2)


def _for(b: Builder, inits: list[Value], type_: PlainType, range_: Range | None = None) -> list[Value]:
    lower, upper, step = range_ = range_ or loop_range(b, type_)
    notes(b)
    with b.block(type_, *(each.type for each in inits)) as body:
        counter, *carried = body.arguments
        note_counter(b, counter, range_)
        b.emit(f"scf.yield {typed(loop_body(b, body, carried, partial(_for, type_=type_)))}")
    can_be_unsigned = "unsignedCmp" in b.schemas["scf.for"].attributes
    head = f"scf.for {'unsigned ' * (can_be_unsigned and b.chance(0.12))}{counter} = {lower} to {upper} step {step}"
    head += f" iter_args({assigned(carried, inits)}){arrow(inits)}" * bool(inits)
    return b.emit(f"{head}{f' : {type_}' * (type_ != INDEX)} {body.text}", *(each.type for each in inits))


@recipe("scf", "for")
def for_(b: Builder, name: str) -> None:
    inits, type_ = initial_values(b), _counter_type(b)
    range_ = loop_range(b, type_)
    _for(b, inits, type_, range_)
    if b.chance(0.15):
        _for(b, [b.value(each.type) for each in inits], type_, range_)


def _forwarded(b: Builder, arguments: list[Value], made: list[Value]) -> list[Value]:
    """Mostly the arguments as they are, and else in another order, with more of them or fewer."""
    values = list(arguments)
    if b.chance(0.2):
        values.append(b.pick([*arguments, *made, *initial_values(b, (1,))]))
    if b.chance(0.1):
        del values[b.rng.randrange(len(values))]
    return b.rng.sample(values, len(values)) if b.chance(0.2) else values


@recipe("scf", "while")
def while_(b: Builder, name: str) -> None:
    """It tests a counter at the top, or steps and tests it at the bottom, or tests any condition."""
    others, type_ = initial_values(b, (0, 1, 1, 1, 2)), _counter_type(b)
    start, end, step = range_ = loop_range(b, type_)
    form = b.pick(("top",) * 6 + ("bottom", "bottom", "any"))
    is_down = b.chance(0.12)
    predicate = b.pick(("slt",) * 6 + ("sle", "ult", "ule", "ne"))
    mirrored = predicate.replace("l", "g")
    if is_down:
        start, end, predicate, mirrored = end, start, mirrored, predicate
    position = b.pick((0, b.rng.randint(0, len(others))))
    inits = [*others[:position], start, *others[position:]]

    def stepped(counter: Value) -> Value:
        operands = (counter, step) if is_down or b.chance(0.8) else (step, counter)
        return b.one(f"arith.{'subi' if is_down else 'addi'} {listed(operands)} : {type_}", type_)

    notes(b)
    with b.block(*(each.type for each in inits)) as before:
        state = list(before.arguments)
        note_counter(b, state[position], range_)
        if form != "top" or b.chance(0.15):
            add_ops(b, (0, 1))
        if form == "bottom":
            state = [stepped(v) if n == position else next_value(b, before, v) for n, v in enumerate(state)]
        test = b.pick([f"{predicate}, {state[position]}, {end}"] * 4 + [f"{mirrored}, {end}, {state[position]}"])
        goes_on = condition(b) if form == "any" else b.one(f"arith.cmpi {test} : {type_}", I1)
        if b.chance(0.08):
            goes_on = b.one(f"arith.andi {goes_on}, {condition(b)} : i1", I1)
        passed = _forwarded(b, state, before.results)
        if state[position] not in passed:
            passed.append(state[position])
        b.emit(f"scf.condition({goes_on}) {typed(passed)}")
    with b.block(*(each.type for each in passed)) as after:
        state = [after.arguments[passed.index(each)] if each in passed else b.value(each.type) for each in state]
        if form != "bottom" or b.chance(0.3):
            note_counter(b, state[position], range_)
            add_ops(b)
            is_counted = form == "top" or (form == "any" and b.chance(0.5))
            counter = state.pop(position)
            state = [next_value(b, after, each) for each in state]
            add_effect(b, after, state)
            state.insert(position, stepped(counter) if is_counted else counter)
        b.emit(f"scf.yield {typed(state)}")
    head = f"{name} ({assigned(before.arguments, inits)}) : ({types_of(inits)}) -> ({types_of(passed)})"
    b.emit(f"{head} {before.text} do {{\n^bb0({declared(after.arguments)}):{after.text[1:]}", *(v.type for v in passed))


def _branch(b: Builder, like: list[Value] | None) -> tuple[str, list[Value]]:
    notes(b)
    with b.block() as block:
        yielded = branch_body(b, block, like)
        b.emit(f"scf.yield {typed(yielded)}")
    return block.text, yielded


@recipe("scf", "if")
def if_(b: Builder, name: str) -> None:
    test = condition(b)
    text, yielded = _branch(b, None)
    if yielded or b.chance(0.4):
        text += f" else {_branch(b, yielded)[0]}"
    b.emit(f"{name} {test}{arrow(yielded)} {text}", *(each.type for each in yielded))


@recipe("scf", "index_switch")
def index_switch(b: Builder, name: str) -> None:
    selector = b.position(4)
    default, yielded = _branch(b, None)
    numbers = b.rng.sample((0, 1, 2, 3, 5, -1, 1 << 32) if b.chance(0.3) else range(4), b.pick((0, 1, 1, 2, 2, 3)))
    cases = "".join(f"case {number} {_branch(b, yielded)[0]}\n" for number in numbers)
    results = f" -> {types_of(yielded)}" * bool(yielded)
    b.emit(f"{name} {selector}{results}\n{cases}default {default}", *(each.type for each in yielded))


@recipe("scf", "execute_region")
def execute_region(b: Builder, name: str) -> None:
    text, yielded = _branch(b, None)
    flag = " no_inline" * ("no_inline" in b.schemas[name].attributes and b.chance(0.2))
    b.emit(f"{name}{arrow(yielded)}{flag} {text}", *(each.type for each in yielded))
