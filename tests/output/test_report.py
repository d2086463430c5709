"""The report, in headless Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import sigmine
from sigmine.output import report

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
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
    path, page, events = tmp_path / "report.html", browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(error.message))
    page.on("console", lambda message: message.type == "error" and events.append(message.text))

    def open_report(result):
        result.save(path)
        page.goto(path.as_uri())
        if len(result):
            page.wait_for_selector("#network .annotation")
        return page

    yield open_report
    page.close()
    assert events == [path.as_uri()]


def ranks(page):
    return [int(text) for text in page.locator("tr.result td:first-child").all_inner_texts()]


def test_it_states_the_guarantee_then_sorts_filters_and_shows_the_tests(opened, rules):
    page = opened(rules)
    expect(page.locator("#guarantee")).to_have_text(rules.guarantee)
    expect(page.locator("#settings")).to_contain_text("bonferroni")
    expect(page.locator("#scatter .point")).to_have_count(len(rules))

    lifts = sorted((rule.lift for rule in rules), reverse=True)
    for expected in (lifts, lifts[::-1]):
        page.get_by_role("button", name="lift").click()
        assert [rules[rank - 1].lift for rank in ranks(page)] == expected[:25]

    page.fill("#search", "MONTHLY -> churned=yes")
    wanted = {
        rank
        for rank, rule in enumerate(rules, 1)
        if rule.consequent == "churned=yes" and "monthly" in " ".join(rule.antecedent)
    }
    assert set(ranks(page)) == wanted != set()
    expect(page.locator("#scatter .point")).to_have_count(len(wanted))

    rank = max(wanted, key=lambda rank: len(rules[rank - 1].antecedent))
    page.click(f"#result-{rank - 1}")
    tests, tables = rules.tests(rank - 1), page.locator(".tests table")
    expect(tables).to_have_count(len(tests))
    for test, table in zip(tests, tables.all(), strict=True):
        cells = table.locator("td").all_inner_texts()
        assert cells[:2] + cells[3:5] == [f"{n:,}" for n in (test.a, test.b, test.c, test.d)]


def test_a_click_on_a_point_opens_its_rule(opened, rules):
    page = opened(rules)
    page.locator("#network .trace:last-child .point").nth(3).click(force=True)
    expect(page.locator("#result-3")).to_have_attribute("aria-expanded", "true")


def test_names_stay_text(opened, awkward_rules, awkward_names):
    page = opened(awkward_rules)
    page.click("#result-0")
    assert set(awkward_names[:4]) <= set(page.locator(".item").all_inner_texts())
    assert "<b>bold</b> $x$" in page.locator("#network .annotation-text").all_text_contents()
    assert page.evaluate("window.injected") is None
    assert page.locator("main img, main script, main b").count() == 0


def test_a_long_list_keeps_the_document_small(opened):
    cells = np.random.default_rng(0).integers(0, 2, (50, 16))
    many = sigmine.mine(cells, layout="table", filter="none", top=report.MAX_ROWS + 1, maxx=2)
    page = opened(many)
    expect(page.locator("#matches")).to_contain_text("10,000 rules (the first of 10,001 found)")
    page.click("#next")
    assert ranks(page) == list(range(26, 51))
    assert page.locator("*").count() < 5000


def test_itemsets_have_a_report(opened, samples):
    found = sigmine.itemsets(samples / "baskets.csv", top=10)
    page = opened(found)
    assert page.locator("#result-0 .item").all_inner_texts() == list(found[0].items)


def test_a_combination_shows_its_product_by_class(opened, samples):
    page = opened(sigmine.ctarone(samples / "machines.csv", target="status"))
    page.click("#result-0")
    expect(page.locator(".by-class path.box")).to_have_count(2)
    expect(page.locator(".by-class")).to_contain_text("failed")


def test_an_empty_report_says_why(opened):
    page = opened(sigmine.mine([["a", "b"], ["a"], ["b"], ["c"]]))
    expect(page.locator("#summary")).to_contain_text("Found no significant rule")
    expect(page.locator("main")).to_be_hidden()
