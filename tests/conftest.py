import shutil
import signal

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from support import SHARED, showroom
from support.live import write_video
from support.maps import write_town
from support.tubs import write_tub

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Under `nohup` or in the background these are ignored, and the runs under test would inherit that.
for number in (signal.SIGHUP, signal.SIGQUIT):
    signal.signal(number, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """The whole demo takes as long as all the rest, so it starts first."""
    items.sort(key=lambda item: item.path.name != "test_package.py")


@pytest.fixture(scope="session")
def tub(tmp_path_factory):
    """A made-up tub, which no test may change."""
    return write_tub(tmp_path_factory.mktemp("tub"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets; docs/measurements.md says where to get them")
    return SHARED


@pytest.fixture(scope="session")
def duck_video(tmp_path_factory):
    frames = showroom.show(showroom.OBJECTS["duck"], [showroom.room(0)] * 30, 0)
    return write_video(tmp_path_factory.mktemp("video") / "duck.avi", frames)


@pytest.fixture
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    return write_town(tmp_path_factory.mktemp("map") / "town.osm")
