"""Fixtures for tests in a real browser. Import them into a test module."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser(program):
    # The same engine with no window round it, so a page costs an eighth as much to open.
    chromium = shutil.which("chromium-headless-shell") or program("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Open a page. The test fails if any page throws or breaks its security policy."""
    context, faults = browser.new_context(reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE_MS)
    # Chromium intercepts only a moment after the first route is set, so a request could slip past a test's.
    context.route("**/never-asked-for", lambda route: route.abort())

    def visit(url, width=1180, height=820):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []


def tap(page, name, within="body"):
    page.wait_for_timeout(420)  # sooner, in the same place, it would be half of a double tap
    expect(page.locator("body.busy")).to_have_count(0)
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def enter_pin(page, pin):
    page.get_by_label("PIN").fill(pin)
    page.keyboard.press("Enter")


def lose_a_reply(page, path):
    """The device takes the next request to this path, and the page never hears."""
    page.route(f"**{path}", lambda route: (route.fetch(), route.abort()), times=1)
