"""Reports what differs outside the functions of two programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from verify.frontends.functions.outline import Part
from verify.frontends.functions.results import FunctionResult, Pair, Report, Skipped, file_result
from verify.prove.results import Verdict


def _numbered(parts: Iterable[Part]) -> dict[object, Part]:
    """Several chunks of a file may use one name."""
    found, seen = dict[object, Part](), Counter[object]()
    for part in parts:
        seen[part.key] += 1
        found[part.key, seen[part.key]] = part
    return found


def differences(source: Iterable[Part], target: Iterable[Part]) -> Iterator[Report]:
    old, new = _numbered(source), _numbered(target)
    for key, part in (new | old).items():
        side = "source" if key in old else "target"
        if key in old and key in new:
            if part.fingerprint == new[key].fingerprint:
                continue
            if part.function and (changed := new[key].function):
                pair = Pair(part.function, changed)
                yield FunctionResult(part.location.file, part.location, Verdict.UNKNOWN, pair=pair, is_changed=True)
            else:
                reason = f"{part.what} is outside any function, and differs in the target"
                yield file_result(part.location, reason, Verdict.UNSUPPORTED)
        elif part.is_declaration:
            continue  # It says nothing until it is called, and then its caller differs too.
        elif part.is_private:
            yield Skipped(part.location, f"{part.what} is only in the {side}, and counts where it is used")
        else:
            reason = f"{part.what} is outside any function, and only in the {side}"
            yield file_result(part.location, reason, Verdict.UNSUPPORTED)
