"""`None` stands for a null handle, so using one is a fault of the fold and not of its Python."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from verify.base.faults import require
from verify.smt.terms.refusals import acts_for_rule


@contextmanager
def null_use_is_a_crash(file: str) -> Iterator[None]:
    """Only in rule code, and in the code of `file`."""
    try:
        yield
    except AttributeError as error:
        trace = error.__traceback__
        while trace is not None and trace.tb_next is not None:
            trace = trace.tb_next
        in_file = trace is not None and (acts_for_rule(trace.tb_frame) or trace.tb_frame.f_code.co_filename == file)
        if in_file and str(error).startswith("'NoneType' object"):
            require(False, f"a null handle must not be used (`.{error.name}`)")
        raise
