import pytest

from work_folder import WorkFolder


@pytest.fixture
def work(tmp_path):
    """An empty working directory. Its parent is free for files that lie outside."""
    return WorkFolder(tmp_path / "work")
