"""The value of each unknown in each finding's counterexample, so that a test can run it again without the solver."""

from __future__ import annotations

import json
from collections.abc import Sequence

from verify.frontends.rules.results import Result
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Key

INPUTS = "inputs.json"


def inputs_text(results: Sequence[Result]) -> str:
    """JSON, with a line for each finding."""
    lines = []
    for result in results:
        if result.missing_in and result.counterexample:
            model = result.counterexample.model
            values = [[*key, args, value] for (key, args), value in sorted(model.values.items())]
            entry = json.dumps({"variety": model.variety, "values": values}, separators=(",", ":"))
            lines.append(f'"{result.rule.name}.{result.without_guard}": {entry}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_inputs(text: str) -> dict[str, Model]:
    return {
        finding: Model({(Key(*key), tuple(args)): value for *key, args, value in entry["values"]}, entry["variety"])
        for finding, entry in json.loads(text).items()
    }
