"""A real server and the system's Chromium.

dashboard   a tab on an empty workspace of its own
empty       the same, sooner, on a shared server that may still hold another test's trained models
sample      a tab on the sample school; its server is shared, so change no data through it
serve, tab  to start servers and open tabs yourself
"""

import os
from contextlib import ExitStack

import pytest

from benchmarks.browser import Server, Tab, chromium, find_chromium
from fitness.workspace.store import Store


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with chromium() as started:
        yield started


@pytest.fixture
def serve(browser, tmp_path):
    """Starts `fitness app`, by default on this test's data folder."""
    with ExitStack() as stack:
        yield lambda data=tmp_path / "data", **options: stack.enter_context(Server(data, **options))


@pytest.fixture
def tab(browser):
    """Opens a visitor's tab. No test may end with a fault on the page, or a request to another host."""
    tabs = []

    def opened(server, page="", **options):
        tabs.append(Tab(browser, server))
        return tabs[-1].open(page, **options)

    yield opened
    faults = [each.faults() for each in tabs]
    for each in tabs:
        each.page.context.close()
    assert not any(faults), faults


@pytest.fixture
def dashboard(serve, tab):
    return tab(serve())


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture
def wiped_server(shared_server):
    Store(shared_server.data).erase()
    return shared_server


@pytest.fixture
def empty(wiped_server, tab):
    return tab(wiped_server)


@pytest.fixture
def sample(wiped_server, tab):
    return tab(wiped_server, sample=True)
