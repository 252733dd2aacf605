"""The ways in which the two sides of a problem are run. Each is sound, and each suits other rewrites."""

from __future__ import annotations

from attrs import field, frozen

from verify.base.unknowns import Unknown
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role, Symbol
from verify.smt.terms.values import is_concrete


@frozen
class Mode:
    """As it stands, the quickest way to state a problem."""

    mirrors_choices: bool = True
    """An op of the source makes the choices of its like in the target, if it has one."""
    opens_choices: bool = False
    """Any other has an unknown for each choice. Otherwise it makes the one that is most likely to do."""
    unrolls: int = 1
    """A reduction of at most this many steps is written out."""
    enumerates: int = 0
    """A tensor of at most this many elements is compared element by element."""
    folds_approximations: bool = False
    """A transcendental op of the source gives a value that is known to be near its own, unless it mirrors."""
    sweeps: bool = False
    relates_all_reductions: bool = False
    seeks: bool = False
    """It is only for finding inputs, and proves nothing."""
    inputs: Model | None = field(default=None, hash=False)
    fixes_only_shapes: bool = False
    """The inputs give sizes, ranks and indices, and leave the rest unknown."""
    nudge: int = 0
    """With inputs: which way each approximated result is off. 0 is for not at all."""
    closes_loops: bool = False
    """A loop is given a closed form where it has one. Otherwise it is related to a loop of the other side."""
    copies: int = 1
    """A static loop is written out if that makes at most this many copies of its body."""
    trips: int = 0
    """Any other is written out this far: in a search, if it has a test, or if it is shown to go no further."""
    max_steps: int = 400_000
    """A run that writes things out gives up after this many elements."""
    order: int = 0
    """With inputs: which one the source's parallel loops run in. 0 is the plain one."""

    @property
    def is_on_inputs(self) -> bool:
        """Whether every input is given, so that the run is a real one."""
        return self.inputs is not None and not self.fixes_only_shapes

    @property
    def lets_callees_write(self) -> bool:
        """A counterexample has callees that leave memory alone."""
        return self.inputs is None and not self.seeks

    def leaves_open(self, symbol: Symbol) -> bool:
        """Whether an unknown stays one, though there are inputs."""
        if self.fixes_only_shapes and self.inputs is not None:
            return symbol.role not in (Role.SIZE, Role.RANK, Role.CHOICE) and not self.inputs.gives(symbol.key)
        return symbol.key.kind == Unknown.SOURCE_CHOICE or (symbol.role is Role.INTERNAL and not is_concrete())
