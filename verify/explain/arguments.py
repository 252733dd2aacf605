"""A proof as people read it. These are plain data, so that they can leave a worker process."""

from __future__ import annotations

from enum import IntEnum

from attrs import frozen

from verify.base.faults import SAME_NESTS, Claim, Fault

MAX_INSTANCES = 2
ANY_TARGET = "source is poison, so any target will do"
NEVER_POISON = "source is never poison"
"""These leads of a statement need no formula."""
MATCHED = "the matched "
"""It comes before a test of the verifier that an op of the source has passed."""
IN_VERIFIER = "the source passed its verifier, in which "
"""It comes before the precondition of an API that such a verifier calls."""

Lines = tuple[str, ...]
"""A formula that is laid out for a screen. Empty where it has nothing to add to the words beside it."""


class Source(IntEnum):
    """Where a fact comes from, from the least telling to the most."""

    PROVED = 0
    """It follows from the facts before it."""
    MODEL = 1
    VERIFIER = 2
    MATCH = 3
    DEFINEDNESS = 4
    RULE = 5


@frozen
class Premise:
    """The facts of a minimal core that come from one place, such as a guard or a test of the source's verifier."""

    words: str
    formula: Lines
    source: Source


@frozen
class Argument:
    """Why one thing cannot go wrong."""

    fault: Fault
    claim: str
    statement: tuple[tuple[str, Lines], ...] = ()
    """Its formula, or the two sides that it compares, each after some words."""
    premises: tuple[Premise, ...] = ()
    abbreviations: Lines = ()
    """Of the subterms that the formulas repeat."""
    is_minimal: bool = True
    """Otherwise the solver proves the claim only as a whole, and cannot tell which premises it uses."""
    instances: int = 1
    """How often the path makes this claim. The statement has up to `MAX_INSTANCES` of them, and the premises all."""
    has_literal_entries: bool = False
    """Its formulas are written out for offsets, sizes and the like that are literals. The proof covers values too."""

    @property
    def is_about_elements(self) -> bool:
        return self.claim.startswith((Claim.VALUE, Claim.POISON, SAME_NESTS))

    @property
    def is_telling(self) -> bool:
        """Whether it is about this rewrite. The others are routine, such as that a new op has types that agree."""
        return self.is_about_elements or any(each.source is Source.RULE for each in self.premises)

    @property
    def formulas(self) -> list[Lines]:
        return [*(lines for _, lines in self.statement), *(each.formula for each in self.premises), self.abbreviations]


@frozen
class Case:
    """Some paths of a rule that differ only in ranks and in the release."""

    conditions: tuple[Premise, ...]
    """What sets it apart from the other cases. One that is no test of the rule's has no words."""
    paths: int
    sample: tuple[str, ...]
    """The ranks, lengths and release at which its formulas are written out."""
    arguments: tuple[Argument, ...]


@frozen
class Explanation:
    """The cases in which a rule is proved."""

    cases: tuple[Case, ...]
    """Those in which it rewrites."""
    further_cases: int
    """How many more are proved, and are not written out."""
    declining: tuple[Case, ...]
    """For the claims that arise only on the way to leaving the op as it is."""
    paths: int
    rewriting_paths: int
    """Of those that are proved."""
    is_whole: bool
    """Otherwise some other path has a fault, or no verdict."""
