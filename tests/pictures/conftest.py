import contextlib

import pytest

from support import Server, run


@pytest.fixture(scope="session")
def kernels():
    """A server for each kernel that this CPU runs, by name."""
    with contextlib.ExitStack() as stack:
        yield {name: stack.enter_context(Server(env={"RAYPOST_KERNEL": name}))
               for name in ("baseline", "neon", "avx2", "avx512")
               if run("--version", env={"RAYPOST_KERNEL": name}).returncode == 0}
