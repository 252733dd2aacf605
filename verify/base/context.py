"""What the API needs to know about the run that calls it. This is the only ambient state of the IR."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from math import inf
from typing import Any, Self

from attrs import define, evolve, field, frozen

from verify.base.errors import Location, RuleError
from verify.base.needs import Need
from verify.base.quoting import quoted
from verify.smt.terms.dag import EXPANSION_LIMIT, Term, subterms
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, all_of, defined, given, integer, is_provable

DEFAULT_MAX_RANK = 4
HIGHEST_MAX_RANK = EXPANSION_LIMIT // 2
"""A packed tensor has twice as many axes, and each needs a slot."""


class Verifying(Enum):
    """Whose verifier is running, which decides what its tests mean."""

    SOURCE = "source"
    """The fold only sees IR that passed, so its tests are assumed."""
    TARGET = "target"
    """New IR must pass, without crashing the verifier."""
    ANYTHING = "anything"
    """The verifier may reject its input, but must not crash on it."""


Oddities = Callable[[], Mapping[Need, Bool]]
"""When some part of the input has each need."""


@frozen
class Test:
    """A condition of the rewrite's own, and how it came out on this path."""

    site: Location | None
    text: str
    outcome: bool
    calls: tuple[Call, ...] = field(default=(), eq=False)


@frozen
class Call:
    """A function of the rewrite's C++ that is running."""

    function: str
    site: Location | None
    """Where it was called. None for the one that the compiler calls."""


@define(kw_only=True)
class Context:
    """The limits of one run, and what it has noted so far."""

    max_rank: int = DEFAULT_MAX_RANK
    bounds: dict[str, str] = field(factory=dict)
    """Each limit that was put on the inputs, in words. They become the scope of the proof."""
    verifying: Verifying = Verifying.TARGET
    callbacks: int = 0
    """How many functions given to `when` or to a list method are running."""
    index_width: Int = field(factory=lambda: integer(64))
    """Only an op of the index dialect makes it 32, on a path of its own."""
    release: int | None = None
    """The ordinal of the compiler's release, where it is known."""
    has_open_types: bool = True
    """False in a whole function, where every type is known."""
    runs_ods_predicate: bool = False
    """Whether the C++ now running is a constraint of some op's ODS, and no rewrite."""
    offers_buffers: bool = False
    """Whether a matched op of linalg may take memrefs. The rules in Python are about tensors."""
    has_linalg_on_buffers: bool = False
    """Whether it does, on this path."""
    assumed_away: frozenset[Need] = frozenset()
    oddities: list[Oddities] = field(factory=list)
    input_types: list[Any] = field(factory=list)
    """Each unknown `Type` that the run has made."""
    affine_folds: list[Any] = field(factory=list)
    """Each `ConstantFolding` of an unknown affine expression."""
    site: Location | None = None
    """The statement of the rewrite that answers for a fault here, unless the Python of a rule is running."""
    calls: tuple[Call, ...] = ()
    """Those that lead to `site`, the outermost first."""
    reached: dict[object, list[tuple[int, Bool]]] = field(factory=dict)
    """Each function and statement of C++ that was run: after how many steps, and under which condition."""
    before_statement: Callable[[object], None] = lambda statement: None
    last_return: tuple[object, Location] | None = None
    """What the Python of a rule has returned most recently, and where."""
    tests: list[Test] = field(factory=list)
    tested: dict[Term, str] = field(factory=dict)
    """This and the next five give an explanation the rule's own words. Here, the test that each branch came from."""
    guarded: dict[Term, str] = field(factory=dict)
    """The name of the guard that states each fact."""
    variables: dict[str, object] = field(factory=dict)
    """What the variables of the rule hold."""
    options: dict[Key, Sequence[str]] = field(factory=dict)
    """The names of the values of each unknown that stands for an enum."""
    lemmas: list[tuple[int, Term, str]] = field(factory=list)
    """What was proved on the way and then relied on: after how many steps, and in words."""
    literal_entries: dict[Term, tuple[Key, Key]] = field(factory=dict)
    """For each unknown entry of a list of offsets or sizes: that it is a literal, the key of that, and its own."""
    assume_source_defined: Callable[[Location | None, str], None] = lambda site, claim: None
    """Called before each claim that might fail, if a source that is undefined is assumed away."""
    _named: dict[str, list[Sequence[Int]]] = field(factory=lambda: defaultdict(list))
    _serials: Counter[str] = field(factory=Counter)

    def note_lemma(self, claim: Bool, words: str) -> None:
        self.lemmas.append((len(current().steps), claim.term, words))

    def note_test(self, condition: Bool, text: str, outcome: bool) -> None:
        if not condition.is_constant:
            self.tested[(condition if outcome else ~condition).term] = f"{quoted(text)} is {str(outcome).lower()}"

    def next_serial(self, series: str = "") -> int:
        self._serials[series] += 1
        return self._serials[series]

    def named(self, name: str, values: Sequence[Int], low: float = -inf, usual: int | None = None) -> Sequence[Int]:
        """Names for `values`: those of an earlier such list that is provably equal, or `usual` for each.

        A rewrite tends to compute again what the source did. The result holds in the current context only.
        """
        values = [value if low == -inf else value.max(int(low)) for value in values]
        if not self.has_open_types:
            return values
        values = [value.specialised() for value in values]
        constants = [] if usual is None else [[integer(usual)] * len(values)]
        for earlier in (*self._named[name], *constants):
            if len(earlier) == len(values) and is_provable(
                all_of(a == b for a, b in zip(values, earlier, strict=True))
            ):
                return earlier
        serial = self.next_serial(name)
        names = [defined(Key("", f"{name}#{serial}[{index}]"), value, low) for index, value in enumerate(values)]
        self._named[name].append(names)
        return names

    def aside(self) -> Self:
        """A copy for a side run, which must leave no trace here."""
        return evolve(
            self,
            bounds={},
            oddities=[],
            input_types=[],
            affine_folds=[],
            tests=[],
            lemmas=[],
            reached={},
            named=defaultdict(list),
            serials=Counter(self._serials),
        )

    def bound_rank(self, rank: Int) -> None:
        """Leaves out the inputs whose `rank` is above the limit, and says so in the scope."""
        # A size that only contains ranks, such as a choice between two lists, is bounded through them.
        for term in subterms(rank.term):
            if term.op == "apply" and term.param.role is Role.RANK and term.high > EXPANSION_LIMIT:
                if current().may_hold((Int(term) > self.max_rank).term):
                    self.note_rank_bound()
                given(Int(term) <= self.max_rank)

    def note_bound(self, dimension: str, words: str) -> None:
        """Two ops may each have a bound on one thing, and the scope must show both."""
        self.bounds[dimension] = " / ".join(sorted({words, *self.bounds.get(dimension, words).split(" / ")}))

    def note_rank_bound(self) -> None:
        self.bounds["rank"] = f"0 to {self.max_rank}"


_current: ContextVar[Context] = ContextVar("ir")


def ir_context() -> Context:
    try:
        return _current.get()
    except LookupError:
        raise RuleError("IR exists only while a rule runs; move this into the rule") from None


@contextmanager
def entered(context: Context) -> Iterator[None]:
    token = _current.set(context)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def verifying(whose: Verifying) -> Iterator[None]:
    context = ir_context()
    outer, context.verifying = context.verifying, whose
    try:
        yield
    finally:
        context.verifying = outer


def has_ir_context() -> bool:
    return _current.get(None) is not None
