"""Runs code of the model on concrete arguments, as release 22."""

from verify.base.context import entered
from verify.base.releases import ordinal
from verify.dialects import registry
from verify.dialects.arith.integer import AddIOp
from verify.ir.ssa import Value, Workspace
from verify.ir.types import I1
from verify.smt.terms.models import Model
from verify.smt.terms.paths import run_concretely


def quietly(function):
    """What `function` gives. It may call the model, and must break no precondition."""
    context = Workspace(registry=registry(), release=ordinal("22"))

    def in_context():
        with entered(context):
            # An op's class is sought in the dialect of the matched op.
            context.root = AddIOp.build(*[Value(I1, "operand")] * 2)
            return function()

    return run_concretely(in_context, Model({})).result
