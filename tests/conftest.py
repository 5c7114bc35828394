import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and the commands that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def samples():
    """The fictional files that ship with the project."""
    return ROOT / "data_samples"


@pytest.fixture(scope="session")
def cases():
    """Fictional sheets in the shapes that real ones have, with their right answers."""
    return ROOT / "tests" / "sheets" / "cases"


@pytest.fixture(scope="session")
def real():
    """Real schools' results. They are other people's data, so they are read where they lie."""
    folder = ROOT.parent / "shared" / "real"
    if not folder.is_dir():
        pytest.skip("the real schools' results are not beside this checkout")
    return folder
