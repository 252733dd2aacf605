"""What a table is made of: calls of the API, each with the kinds of its arguments."""

from attrs import Factory, frozen


@frozen
class Needs:
    """A precondition, in C++, that Debian's library does not test because it is asserted in `source`.

    The call is not made where it is false, and counts as one that aborts. So does undefined arithmetic there.
    """

    source: str
    condition: str


def asserted_in(source):
    return lambda condition: Needs(source, condition)


@frozen
class Call:
    parameters: tuple[tuple[str, str], ...]
    """The kind and the name of each."""
    cpp: str
    """An expression, or statements that return. It is compiled, and our interpreter runs it too."""
    python: str | None = None
    """The same as a rule would write it: an expression, or statements that return."""
    needs: Needs | None = None
    only: str = "true"
    """Leaves out the arguments for which the C++ and the model do not ask the same question."""
    native: str | None = None
    """What our interpreter runs instead, where that is a helper which upstream keeps private to a source file."""

    @property
    def expression(self):
        return f"[&] {{ {self.cpp} }}()" if self.cpp.endswith(";") else self.cpp

    def __str__(self):
        return f"({', '.join(map(' '.join, self.parameters))}) {self.cpp}"


@frozen(eq=False)
class Table:
    """Some calls that are compiled as one program."""

    name: str
    headers: tuple[str, ...] = ()
    dialects: tuple[str, ...] = ()
    calls: list[Call] = Factory(list)

    def over(self, parameters, **common):
        """A function that adds calls with these parameters, such as `APInt a, unsigned n`."""
        pairs = tuple(tuple(each.rsplit(" ", 1)) for each in parameters.split(", ") if each)
        return lambda *texts, **options: self.calls.append(Call(pairs, *texts, **common | options))
