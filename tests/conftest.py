import pytest
from hypothesis import settings
from support import SHARED
from support.tubs import write_tub

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tub(tmp_path_factory):
    """A made-up tub, which no test may change."""
    return write_tub(tmp_path_factory.mktemp("tub"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets; docs/measurements.md says where to get them")
    return SHARED
