"""Small changes to a function in generic form, like those that a wrong pass makes. Some give invalid IR."""

import re

from .programs import ASSOCIATIVE, TOTAL
from .syntax import VALUE, function_in


def _other_operand(rng, lines, function, op):
    types = {
        name: type_ for each in function.walk() for name, type_ in zip(each.results, each.result_types, strict=True)
    }
    for block in (block for each in function.walk() for region in each.regions for block in region):
        types |= block.arguments
    place, (head, _, rest) = rng.randrange(len(op.operands)), lines[op.lines.start].partition('"(')
    before = dict.fromkeys(VALUE.findall(" ".join(lines[: op.lines.start])))
    operands = list(op.operands)
    operands[place] = rng.choice([each for each in before if types.get(each) == types[operands[place]]] or operands)
    lines[op.lines.start] = f'{head}"({", ".join(operands)}{rest[rest.index(")") :]}'


def _swapped_operands(rng, lines, function, op):
    lines[op.lines.start] = re.sub(rf'"\(({VALUE.pattern}), ({VALUE.pattern})', r'"(\2, \1', lines[op.lines.start])


def _other_attribute(rng, lines, function, op):
    changes = (
        (r"(?<=value = )-?\d+(?= : index)", lambda found: int(found[0]) + rng.choice([-1, 1, 1])),
        (r"(?<=value = )-?\d+(?= : i2)", lambda _: rng.randrange(-2, 2)),
        (r"(?<=predicate = )\d+", lambda _: rng.randrange(10)),
        (r"(?<=overflow<)\w+", lambda _: rng.choice(["none", "nsw", "nuw"])),
        (r"(?<=in_bounds = \[)\w+", lambda found: "false" if found[0] == "true" else "true"),
        (r" <{unsignedCmp}>", lambda _: ""),
    )
    for pattern, change in changes:
        lines[op.lines.start] = re.sub(pattern, lambda found: str(change(found)), lines[op.lines.start])


def _other_operation(rng, lines, function, op):
    if op.name == "memref.alloc":
        lines[op.lines.start] = lines[op.lines.start].replace(op.name, "memref.alloca")
    if op.name.removeprefix("arith.") in TOTAL:
        line = lines[op.lines.start].replace(op.name, f"arith.{rng.choice([*ASSOCIATIVE, 'subi'])}")
        lines[op.lines.start] = re.sub(r" <{.*}>", "", line)


def _dropped(rng, lines, function, op):
    del lines[op.lines.start : op.lines.stop]


def _repeated(rng, lines, function, op):
    lines[op.lines.start : op.lines.start] = lines[op.lines.start : op.lines.stop]


def _moved(rng, lines, function, op):
    """Past other ops, and into or out of regions."""
    own = lines[op.lines.start : op.lines.stop]
    others = [each.lines.start for each in _changeable(function) if each.lines.start not in op.lines]
    place = rng.choice(sorted(others, key=lambda each: abs(each - op.lines.start))[:8] or [op.lines.start])
    lines[op.lines.start : op.lines.stop] = [""] * len(own)
    lines[place:place] = own


_CHANGES = (
    *(_other_operand, _other_operand, _swapped_operands, _other_attribute, _other_attribute, _other_operation),
    *(_dropped, _repeated, _moved),
)


_WITHOUT_OPERANDS = (_other_attribute, _other_operation, _moved)
_KEPT = ("scf.reduce", "linalg.fill", "linalg.generic", "linalg.reduce")
"""Their regions are left alone, since the order of their iterations might then matter."""


def _changeable(function):
    kept = {each for op in function.walk() if op.name in _KEPT for each in op.walk() if each is not op}
    return [op for op in function.walk() if op is not function and op not in kept]


def mutated(rng, text):
    ops = _changeable(function := function_in(text))
    for _ in range(200):
        lines, op, change = text.splitlines(), rng.choice(ops), rng.choice(_CHANGES)
        is_effect = not op.results and not op.name.endswith(("yield", "return", "fill"))
        if (not op.operands and change not in _WITHOUT_OPERANDS) or (change in (_dropped, _repeated) and not is_effect):
            continue
        change(rng, lines, function, op)
        if lines != text.splitlines():
            return "\n".join(filter(None, lines)) + "\n"
    return text
