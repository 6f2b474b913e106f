import pytest

from desk import Desk


@pytest.fixture
def desk(tmp_path):
    """An empty working directory. Its parent is free for files that lie outside."""
    return Desk(tmp_path / "work")
