import contextlib

import pytest

pytest.register_assert_rewrite("uploads", "wire")

from wire import Call  # noqa: E402


@pytest.fixture
def call(start_server):
    """call(server) opens a connection, which hangs up before the test's servers stop."""
    with contextlib.ExitStack() as stack:
        yield lambda server, **options: stack.enter_context(Call(server, **options))
