"""Starts the system's Firefox or WebKit under WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver

from tests.support.needs import need


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or need(f"no {names[0]} on PATH")


def _home_in(folder):
    """Keeps a browser's files out of the user's own."""
    places = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
    return os.environ | dict.fromkeys(places, str(folder))


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    # No name is looked up, so the browser reaches nothing but the page.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("intl.accept_languages", "en")
    service = webdriver.FirefoxService(_program("geckodriver"), env=_home_in(folder))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(folder):
    program = _program("WebKitWebDriver")
    with _virtual_display() as display:
        settings = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "LANG": "C.UTF-8"}
        service = webdriver.WebKitGTKService(program, env=_home_in(folder) | settings)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@contextmanager
def _virtual_display():
    """WebKitGTK has no headless mode. Xvfb prints the number of its display once it is ready."""
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    command += ["-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
