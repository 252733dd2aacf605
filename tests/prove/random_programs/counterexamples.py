"""Reads the inputs of a counterexample from the words in which a user gets it."""

import re

from .interpreter import APART
from .syntax import width_of
from .values import Inputs

_ELEMENT = r"poison|true|false|-?\d+"


def _number(text, type_):
    return None if text == "poison" else int({"true": 1, "false": 0}.get(text, text)) % (1 << width_of(type_))


def _elements(text, type_):
    """How many, the usual one, and the others by their places."""
    if found := re.match(rf"a \w+ of shape (\d+)(?: with ({_ELEMENT}))?", text):
        listed = {int(place): _number(each, type_) for each, place in re.findall(rf"({_ELEMENT}) at \[(\d+)\]", text)}
        return int(found[1]), _number(found[2] or "0", type_), listed
    listed = [_number(each, type_) for each in re.findall(_ELEMENT, text)]
    return len(listed), 0, dict(enumerate(listed))


def inputs_of(function, execution):
    """Its callees leave memory alone."""
    known, memrefs, text = {("callees write",): 0}, [], "\n".join(execution)
    for number, (type_, line) in enumerate(zip(function.regions[0][0].arguments.values(), execution, strict=False)):
        size, usual, listed = _elements(line.partition(" = ")[2], type_)
        known |= {("argument", number, lane): each for lane, each in listed.items()}
        if type_.startswith("memref"):
            placed = re.search(rf"argument {number} starts (?:(\d+) elements? (after|before)|at the same)", text)
            start = int(placed[1] or 0) * (-1 if placed[2] == "before" else 1) if placed else APART * len(memrefs)
            known |= {("size", number): size, ("start", number): start}
            memrefs.append((range(start, start + size), usual, listed))
    for number, answer in re.findall(rf"result 0 of @\w+ in call (\d+) = ({_ELEMENT})", text):
        known["answer", int(number)] = _number(answer, "i2")

    def pick(unknown, _):
        assert unknown.key[0] == "cell", f"the counterexample does not give {unknown.key}"
        place = unknown.key[-1]
        [element] = {listed.get(place - places.start, usual) for places, usual, listed in memrefs if place in places}
        return element

    return Inputs(known, pick)
