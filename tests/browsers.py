"""The machine's own Chromium and Firefox, for the tests of web pages.

Playwright drives a stock Firefox through WebDriver BiDi, where it cannot emulate a touchscreen or a
colour scheme. So :func:`tap` clicks there, and Firefox always prefers dark pages.
"""

import os
import shutil
from contextlib import contextmanager

import pytest

PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
# Playwright itself turns off the rest of each browser's background networking.
OPTIONS = {
    "chromium": {"args": ["--disable-gpu", "--disable-quic"]},
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {
            "layout.css.prefers-color-scheme.content-override": 0,  # Dark.
            "network.captive-portal-service.enabled": False,
            "network.dns.disabled": True,  # The tests need only files and 127.0.0.1.
            "network.trr.mode": 5,  # No DNS over HTTPS either.
            "dom.push.connection.enabled": False,
            "dom.ipc.processPrelaunch.enabled": False,  # Spare processes only cost time.
        },
    },
}


@contextmanager
def launched(name):
    """Start "chromium" or "firefox". The variables CHROMIUM and FIREFOX can name the programs."""
    playwright = pytest.importorskip("playwright.sync_api", reason='this needs the extra "dev"')
    programs = [os.environ.get(name.upper(), name), *PROGRAMS[name]]
    path = next(filter(None, map(shutil.which, programs)), None)
    if path is None:
        pytest.skip(f"there is no {name} on PATH, and {name.upper()} does not name one")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        browser = getattr(driver, name).launch(executable_path=path, **OPTIONS[name])
        yield browser
        browser.close()


def tap(locator, **options):
    """Tap an element. In Firefox, Playwright's own ``tap`` does nothing, so this clicks."""
    is_firefox = locator.page.context.browser.browser_type.name == "firefox"
    (locator.click if is_firefox else locator.tap)(**options)
