"""Rules that match loops, branches and assertions."""

import pytest
from support import first

pytestmark = pytest.mark.slow

ONE_RESULT = "len(op.results) == 1"
NO_TRIPS = "op.lower_bound == op.upper_bound"
NO_POINTS = "len(op.step) == 1 and op.lower_bound[0] == op.upper_bound[0]"
BACKWARD = "cases=list(op.cases)[::-1], case_regions=list(op.case_regions)[::-1]"
RULES = [
    ("scf.for", f"op.init_args if {NO_TRIPS} else None", "proved"),
    ("scf.for", f"op.init_args if {ONE_RESULT} and op.lower_bound == op.step else None", "unsupported"),
    ("scf.for", f"op.updated(init_args=[]) if {ONE_RESULT} else None", "invalid-ir"),
    ("scf.while", f"op.updated(before=op.after) if {ONE_RESULT} and len(op.inits) == 1 else None", "invalid-ir"),
    ("scf.parallel", f"op.init_vals if {ONE_RESULT} and {NO_POINTS} else None", "proved"),
    ("scf.parallel", f"op.updated(step=op.upper_bound) if {ONE_RESULT} else None", "invalid-ir"),
    ("scf.forall", f"op.updated(step=[]) if {ONE_RESULT} and len(op.step) == 1 else None", "invalid-ir"),
    ("scf.if", f"op.then_region.yielded if {ONE_RESULT} and is_one(op.condition) else None", "invalid-ir"),
    ("scf.execute_region", f"[inline_body(op.region, [])] if {ONE_RESULT} else None", "proved"),
    ("scf.index_switch", f"op.updated({BACKWARD}) if {ONE_RESULT} and len(op.cases) == 2 else None", "proved"),
    ("scf.index_switch", "op.updated(cases=[0, 0]) if not op.results and len(op.cases) == 2 else None", "invalid-ir"),
    ("affine.if", f"op.updated() if {ONE_RESULT} else None", "proved"),
    ("affine.for", f"op.updated(lower_bound_map=op.upper_bound_map) if {ONE_RESULT} else None", "invalid-ir"),
    ("affine.parallel", f'op.updated(reductions=["addf"]) if {ONE_RESULT} else None', "invalid-ir"),
    ("cf.assert", "[] if is_one(op.arg) else None", "proved"),
    ("scf.reduce", "op.updated()", "unsupported"),
]


@pytest.mark.parametrize(("root", "body", "outcome"), RULES, ids=[f"{root} {outcome}" for root, _, outcome in RULES])
def test_rule(root, body, outcome):
    result = first(f'@pattern("{root}")\ndef rule(op, rewriter):\n    return {body}\n', max_rank=1)
    assert outcome in (result.verdict, result.kind), result.reason
