"""A question for a solver, as text."""

from __future__ import annotations

from attrs import frozen


@frozen
class Query:
    """An SMT-LIB script that a proof needs to be unsatisfiable."""

    method: str
    logic: str
    commands: str

    @property
    def script(self) -> str:
        return f"; {self.method}\n(set-logic {self.logic})\n{self.commands}(check-sat)\n"
