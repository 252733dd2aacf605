import gc
import sys

import pytest
from support import COMPILERS, compiler_for

sys.setrecursionlimit(10_000)
# Terms are interned, so frequent collections would walk an ever larger heap and free little.
gc.set_threshold(200_000)


@pytest.fixture(params=COMPILERS)
def compiler(request):
    """Each released compiler in turn."""
    return compiler_for(request.param)
