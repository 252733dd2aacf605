import gc
import os
import sys
import tempfile

import pytest
from support import COMPILERS, compiler_for

# No test may read or fill the cache of the person who runs it.
_cache = tempfile.TemporaryDirectory()
os.environ["VERIFY_CACHE"] = _cache.name

sys.setrecursionlimit(10_000)
# Terms are interned, so frequent collections would walk an ever larger heap and free little.
gc.set_threshold(200_000)


@pytest.fixture(params=COMPILERS)
def compiler(request):
    """Each released compiler in turn."""
    return compiler_for(request.param)
