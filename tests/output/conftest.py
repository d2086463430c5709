import shutil
from copy import copy
from dataclasses import field, make_dataclass

import numpy as np
import pytest

import sigmine
from sigmine.output.columns import Names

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
def findings(rules):
    """Twelve findings, of which number k + 1 stands for k rules."""
    plain = rules[:12]

    class Findings(type(rules)):
        added = ("sentence", str, field(default="")), ("related", int, field(default=0))
        record = make_dataclass("Finding", added, bases=(rules.record,), frozen=True)
        restatements = (("plan", "tariff"),)

        def _columns(self):
            sentences = Names.of([plain._lead(k).sentence for k in range(12)])
            return super()._columns() | {"sentence": sentences, "related": np.arange(12)}

        def _lead(self, position):
            return plain._lead(position)._replace(related=rules[20 : 20 + position]._all_columns)

    made = copy(plain)
    made.__class__ = Findings
    return made
