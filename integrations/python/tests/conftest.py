import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def home(tmp_path_factory):
    os.environ["DEEDBOOK_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ.pop("DEEDBOOK_LOG", None)


@pytest.fixture
def bellbook():
    """The real package. Without it a test is skipped, except in CI."""
    return __import__("bellbook") if os.environ.get("CI") else pytest.importorskip("bellbook")
