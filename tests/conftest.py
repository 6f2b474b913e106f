"""Fixtures that every suite shares. RAYPOST names the binary under test."""
import contextlib

import pytest

pytest.register_assert_rewrite("support")

from support import Server  # noqa: E402


@pytest.fixture(scope="session")
def server():
    """A server with the default settings."""
    with Server() as running:
        yield running


@pytest.fixture
def start_server():
    """start_server("--queue", 2, env={...}) starts a server that stops when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(Server(*flags, **options))
