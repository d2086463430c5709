import shutil

import pandas as pd
import pytest

import sigmine

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("the report is tested in Chromium, and there is no `chromium` on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET + OFFLINE)
        yield launched
        launched.close()


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report, which must log no error and ask for nothing but itself."""
    path, pages, events = tmp_path / "report.html", [], []

    def open_report(result, columns=None, title=None, **device):
        result.save(path, columns=columns, title=title)
        pages.append(page := browser.new_page(offline=True, **device))
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(error.message))
        page.on("console", lambda message: message.type == "error" and events.append(message.text))
        page.goto(path.as_uri())
        if len(result):
            page.wait_for_selector("#network .annotation")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert events == [path.as_uri()] * len(pages)


@pytest.fixture(scope="session")
def tested(samples):
    """Rules of which some were rejected, among the first twenty too."""
    data = samples / "customers.csv"
    return sigmine.holdout(data, rhs="churned=yes", show_rejected=True, top=60)


@pytest.fixture(scope="session")
def findings(samples):
    table = pd.read_csv(samples / "customers.csv")
    return sigmine.findings(table.assign(tariff=table.contract.str.upper()))
