"""The ways in which a pair of functions is run."""

from __future__ import annotations

from attrs import frozen

from verify.prove.functions.inputs import Inputs


@frozen
class Mode:
    pairs_choices: bool = False
    """A source op copies the choices of a like op in the target, if there is one."""
    opens_choices: bool = False
    """Any other has an unknown for each choice. Otherwise it gives its usual result."""
    unrolls: int = 1
    """A fold of at most this many steps is written out."""
    enumerates: int = 0
    """A tensor of at most this many elements is compared element by element."""
    sweeps: bool = False
    relates_all_folds: bool = False
    inputs: Inputs | None = None
    fixes_only_shapes: bool = False
    """The inputs give sizes, ranks and indices, and leave the rest unknown."""
    nudge: int = 0
    """With inputs: which way each approximated result is off. 0 is for not at all."""


class TooLarge(Exception):
    """A run would take too many steps."""
