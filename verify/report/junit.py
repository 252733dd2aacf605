"""JUnit XML: a suite for each file, and a test for each result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.report.cases import Case
from verify.report.status import BROKEN, OK
from verify.reproduce.escaping import printable


def _tag(case: Case) -> str | None:
    if case.status == OK:
        return "skipped" if case.is_excused else None
    return "error" if case.status == BROKEN else "failure"


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    tags = Counter(map(_tag, cases))
    seconds = f"{sum(case.seconds for case in cases):.3f}"
    return {"tests": str(len(cases)), "failures": str(tags["failure"]), "errors": str(tags["error"]), "time": seconds}


def _suite(file: str, cases: Sequence[Case]) -> Element:
    suite = Element("testsuite", _totals(cases), name=file, skipped=str(sum(case.is_excused for case in cases)))
    seen = Counter[str]()
    for case in cases:
        # Readers merge tests of one name. A line number would tell them apart, but changes with every edit.
        seen[case.name] += 1
        name = printable(case.name) + f" ({seen[case.name]})" * (seen[case.name] > 1)
        test = SubElement(suite, "testcase", classname=file, name=name, time=f"{case.seconds:.3f}")
        if tag := _tag(case):
            outcome = SubElement(test, tag, type=case.label, message=printable(case.reason))
            outcome.text = f"{printable(str(case.location))}: {case.message}"
    return suite


def junit_text(cases: Sequence[Case]) -> str:
    by_file: dict[str, list[Case]] = {}
    for case in cases:
        by_file.setdefault(printable(case.location.file), []).append(case)
    root = Element("testsuites", _totals(cases), name="mlir-fold-verify")
    root.extend([_suite(file, own) for file, own in by_file.items()])
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
