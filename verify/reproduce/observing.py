"""What the real compiler makes of some examples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import frozen

from verify.frontends.rules.results import Example
from verify.reproduce.reproducer import function_text
from verify.toolchain.batch import FUNCTION, GENERIC, Failed, run_batch
from verify.toolchain.compiler import Compiler
from verify.toolchain.dataflow import Dataflow, dataflow


@frozen
class Observation:
    """One example before and after the pass."""

    before: Dataflow | Failed
    """As the compiler reads it."""
    after: Dataflow | Failed
    """After the pass. Output that does not verify is a failure."""
    output: str = ""
    reading: str = ""
    """The input in generic form."""

    @property
    def unchanged(self) -> bool:
        return same(self.before, self.after)


def same(a: Dataflow | Failed, b: Dataflow | Failed) -> bool:
    return isinstance(a, Dataflow) and isinstance(b, Dataflow) and a.exact == b.exact


def text_of(example: Example) -> str:
    return function_text(FUNCTION, example)


class Observer:
    """Runs one pass on examples, and on each only once."""

    def __init__(self, compiler: Compiler, flags: Sequence[str]) -> None:
        self._compiler, self._flags = compiler, flags
        self._seen: dict[str, Observation] = {}

    def observe(self, examples: Iterable[Example | None]) -> None:
        """Runs them together, ahead of the questions about each."""
        texts = [text for text in map(text_of, filter(None, examples)) if text not in self._seen]
        outputs = run_batch(self._compiler, texts, self._flags)
        # Without assertions, a compiler may print invalid IR and exit 0.
        printed = [output for output in outputs.values() if isinstance(output, str)]
        read = run_batch(self._compiler, [*texts, *printed]) if self._flags else outputs
        for text, output in outputs.items():
            before, after = read[text], read.get(output, output) if isinstance(output, str) else output
            if isinstance(output, str) and isinstance(after, Failed):
                after = Failed("its output is invalid", crashed=False)
            self._seen[text] = Observation(
                dataflow(before) if isinstance(before, str) else before,
                dataflow(after) if isinstance(after, str) else after,
                output if isinstance(output, str) else "",
                before if isinstance(before, str) else "",
            )

    def __getitem__(self, example: Example) -> Observation:
        if (text := text_of(example)) not in self._seen:
            self.observe([example])
        return self._seen[text]

    def again(self, example: Example) -> Observation:
        del self._seen[text_of(example)]
        return self[example]

    def breakdown(self, example: Example) -> str | None:
        """How the compiler crashes, hangs or builds invalid IR on it. To refuse an input with an error is neither."""
        observed = self[example]
        if isinstance(observed.before, Failed):
            return observed.before.reason if observed.before.crashed else None
        if not isinstance(observed.after, Failed):
            return None
        if observed.after.crashed:
            return observed.after.reason
        # What the pass built, if anything, shows only while the verifier is off.
        built = self._compiler.run(text_of(example), [*GENERIC, *self._flags, "--verify-each=false"])
        if not built.succeeded:
            return built.failure if built.crashed else None
        read = self._compiler.run(built.output)
        return "its output is invalid" + ("" if read.succeeded else f": {read.failure}")

    def readable(self, observation: Observation) -> str:
        """Its output in custom syntax."""
        return observation.output and (self._compiler.run(observation.output).output or observation.output).strip()
