import os
from pathlib import Path

import pytest
from browser import CHROMIUM, chromium
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public test files, which is kept outside the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the public test files are not beside this checkout")
    return folder


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        assert not os.environ.get("CI"), "CI must have Chromium on PATH"
        pytest.skip("Chromium is not on PATH")
    with chromium() as browser:
        yield browser
