"""A dashboard on loopback and a Chromium to use it with, shared by the browser tests."""

import os
import shutil

import pytest

from tests.browser.driver import Dashboard, chromium, serving


@pytest.fixture(scope="session")
def server():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH")
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def browser(server):
    with chromium() as launched:
        yield launched


@pytest.fixture
def app(server, browser):
    """A fresh user. The test fails if their page meets a script error or asks another host for anything."""
    dashboard = Dashboard(browser, server)
    yield dashboard
    dashboard.page.context.close()
    assert dashboard.faults == []
