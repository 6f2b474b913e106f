"""One headless Chromium for the whole suite."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from page import Page

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--window-size=1280,900"]


def find_program(name):
    path = shutil.which(name)
    assert path, f"{name} is not installed: run `make setup test`"
    return path


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):  # as root, it won't start otherwise
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)


@pytest.fixture(scope="session")
def browser():
    with start_browser() as driver:
        yield driver


@pytest.fixture
def blank(browser, tmp_path):
    """A page that is not yet open. No test may end with a script error or a breach of policy."""
    yield Page(browser, tmp_path)
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def page(blank, server):
    """The page with its first example rendered."""
    blank.open(server)
    blank.wait_for("done")
    return blank
