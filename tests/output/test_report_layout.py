"""The report on paper, on a phone, in the dark, and with names that are hard to lay out."""

import io
import re
from itertools import product
from unicodedata import normalize

import numpy as np
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import sigmine

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
QUESTION = "Thinking about your last visit, how satisfied were you with the {} of the {} there?"
QUESTIONS = [QUESTION.format(*pair) for pair in product(("price", "quality"), ("food", "drinks"))]
OVERFLOWING = """(width) => [...document.querySelectorAll("td, th, dd, .item, .main-svg")]
    .filter((each) => each.getBoundingClientRect().right > width + 1
        || (each.tagName === "TD" && each.scrollWidth > each.clientWidth + 1))
    .map((each) => each.textContent)"""


@pytest.fixture(scope="module")
def kinds(samples, rules, tested, findings):
    return {
        "rules": (rules, None),
        "holdout": (tested, None),
        "every column": (tested, "all"),
        "findings": (findings, None),
        "itemsets": (sigmine.itemsets(samples / "baskets.csv"), None),
        "ctarone": (long_combinations(), None),
    }


@pytest.fixture(params=["rules", "holdout", "every column", "findings", "itemsets", "ctarone"])
def kind(request, kinds):
    return kinds[request.param]


def long_combinations():
    cells = np.random.default_rng(0).random((4, 600))
    table = dict(zip(QUESTIONS, cells, strict=True))
    return sigmine.ctarone(
        table | {"again": cells.sum(axis=0) > 2}, "again", correction="permutation"
    )


def printed(page, paper="A4"):
    pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    return [re.sub(r"\s+", "", normalize("NFKC", each.extract_text())) for each in pages]


def test_every_figure_of_every_row_is_printed_whole(opened, kind):
    page = opened(*kind)
    figures = page.evaluate("ALL_ROWS.flatMap((row) => MEASURES.map((m) => m.texts[row]))")
    for paper in ("A4", "Letter"):
        text, at = "".join(printed(page, paper)), 0
        for figure in figures:
            at = text.index(figure.replace(" ", ""), at) + 1
    expect(page.locator("tr.result")).to_have_count(min(len(kind[0]), 25))

    page.set_viewport_size({"width": 700, "height": 1000})  # A4 less the margins
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("tr.result")).to_have_count(len(kind[0]))
    assert page.evaluate(OVERFLOWING, 700) == []


def test_paper_has_the_search_words_and_the_headings_on_every_page(opened, samples):
    page = opened(sigmine.mine(samples / "customers.csv", filter="productive", top=400))
    page.fill("#search", "contract")
    pages = printed(page)
    assert "match“contract”" in "".join(pages)
    with_rules = [text for text in pages if "→" in text]
    assert len(with_rules) > 2
    assert all("leverage" in text for text in with_rules)


def test_a_phone_shows_a_result_with_its_figures(opened, kind):
    page = opened(*kind, **PHONE)
    page.tap("#leads summary")
    page.tap("#result-0")
    expect(page.locator(".panel")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(OVERFLOWING, 390) == []
    assert page.locator("#result-0 td[data-heading]:visible").count() >= 4


@pytest.mark.parametrize("plot", ["#scatter", "#network"])
def test_a_swipe_over_a_chart_scrolls(opened, rules, plot):
    page = opened(rules, **PHONE)
    page.locator(plot).scroll_into_view_if_needed()
    box, before = page.locator(plot).bounding_box(), page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 6]):
        points = [{"x": 180, "y": box["y"] + 300 - 30 * step}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"() => scrollY > {before + 100}", timeout=3000)


def test_it_follows_dark_mode_but_not_onto_paper(opened, rules):
    page = opened(rules, color_scheme="dark")

    def lightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"(each) => getComputedStyle(each).{style}")
        return np.mean([int(part) for part in re.findall(r"\d+", colour)[:3]])

    assert lightness("body", "backgroundColor") < 50 < 200 < lightness("#scatter .xtitle", "fill")
    page.emulate_media(media="print")
    assert max(lightness("body", "color"), lightness("#scatter .xtitle", "fill")) < 50


@pytest.mark.parametrize("column", ["גיל", "العمر الحالي"])
def test_a_range_reads_left_to_right_after_any_name(opened, column):
    ages = np.arange(18, 81).repeat(5)
    page = opened(sigmine.mine({column: ages, "group": (ages > 38) & (ages <= 59)}))
    page.click("#result-0")
    brackets = page.evaluate("""() => {
        const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
        const left = (node, at) => {
            const range = new Range();
            range.setStart(node, at); range.setEnd(node, at + 1);
            return range.getBoundingClientRect().left;
        };
        while (walk.nextNode()) {
            const node = walk.currentNode, at = node.data.indexOf("(38,59]");
            if (at < 0 || node.parentNode.tagName === "SCRIPT") continue;
            found.push([node.parentNode.tagName, left(node, at) < left(node, at + 6)]);
        }
        return found;
    }""")
    assert {"SPAN", "text"} <= {tag for tag, _ in brackets}
    assert all(in_order for _, in_order in brackets)


def test_long_questions_keep_their_differences_and_their_values(opened):
    answers = np.tile(["very satisfied", "not at all"], 50)
    page = opened(sigmine.mine(dict.fromkeys(QUESTIONS, answers), maxx=1))
    labels = page.locator("#network .annotation-text").all_text_contents()
    assert len(set(labels)) == len(labels) == 8
    assert all(label.endswith(("=very satisfied", "=not at all")) for label in labels)
    assert max(map(len, labels)) < 50


def test_long_names_leave_room_for_the_boxes(opened):
    page = opened(long_combinations())
    page.click("#result-0")
    box = page.locator(".by-class").bounding_box()
    assert box["width"] > 400
    assert box["x"] + box["width"] < page.viewport_size["width"]
