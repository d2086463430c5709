"""The report, in headless Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

import sigmine
from sigmine.output import report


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
    assert page.locator("img, main script, main b, #leads script, #leads b").count() == 0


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
    expect(page.locator("h1")).to_contain_text("Nothing was found")
    expect(page.locator("#guarantee")).to_be_hidden()
    expect(page.locator("main")).to_be_hidden()


def test_a_stopped_run_says_so_in_its_headline(opened, samples):
    page = opened(sigmine.mine(samples / "customers.csv", time_limit=1e-9), title="Churn <Q3>")
    expect(page.locator("h1")).to_contain_text("Churn <Q3> Stopped early")


def test_it_leads_with_different_rules_in_sentences(opened, rules):
    page, best = opened(rules), rules[0]
    sentences = page.locator(".sentence").all_inner_texts()
    others = (best.consequent_count - best.count) / (2000 - best.antecedent_count)
    assert sentences[0].startswith(f"Of {best.antecedent_count:,} rows with {best.antecedent[0]}")
    assert (
        f"{best.confidence:.0%} have {best.consequent}, against {100 * others:.1f}%" in sentences[0]
    )
    assert page.locator("#leads .rank").all_inner_texts()[:2] == ["1", "3"]  # 2 mirrors 1
    tops = [page.locator(part).bounding_box()["y"] for part in ("#leads", "#results", "#summary")]
    assert tops == sorted(tops)


def test_a_finding_opens_to_the_rules_that_it_stands_for(opened, findings):
    page = opened(findings)
    expect(page.locator("#leads > li")).to_have_count(len(findings))
    expect(page.locator("#restatements li").first).to_have_text("contract tariff")
    third, related = page.locator("#leads > li").nth(2), findings[2].related
    expect(third.locator(".rates")).to_contain_text(f"{findings[2].confidence:.1%}")
    third.get_by_text(f"Stands for {related} more rules").click()
    expect(third.locator(".results tbody tr")).to_have_count(related)


def test_rejected_rules_look_rejected_and_lead_nothing(opened, tested):
    page, rejected = opened(tested), [not rule.accepted for rule in tested]
    for plot, among in (("scatter", rejected), ("network", rejected[:20])):
        *_, crosses, dots = page.evaluate(f"byId('{plot}').data")
        assert crosses["marker"]["symbol"] == "x-thin"
        assert sorted(crosses["customdata"]) == np.flatnonzero(among).tolist() != []
        assert len(dots["customdata"]) == among.count(False)
        expect(page.locator(f"#{plot}-caption")).to_contain_text("rejected")
    expect(page.locator("tr.rejected")).to_have_count(sum(rejected[:25]))
    assert not any(rejected[int(k) - 1] for k in page.locator("#leads .rank").all_inner_texts())


def test_an_interval_stands_beside_its_estimate(opened, tested):
    page, best = opened(tested, columns="risk_ratio_high"), tested[0]
    figures = f"{best.risk_ratio:.2f} ({best.risk_ratio_low:.2f} to {best.risk_ratio_high:.2f})"
    expect(page.locator("#result-0 td").last).to_have_text(figures)
    expect(page.locator("#results thead")).to_contain_text("% interval)")
    page.click("#result-0")
    expect(page.locator(".panel dt:text-is('risk ratio') + dd")).to_have_text(figures)
    expect(page.locator(".panel dl")).to_contain_text("% intervals")


def test_the_search_ignores_accents_and_keeps_negations_apart(opened):
    baskets = [["café", "tea"]] * 30 + [["beer", "nuts"]] * 30
    found = sigmine.mine(baskets, negate="both", maxx=1, filter="productive")
    page = opened(found)
    for typed, item in (("CAFE", "café"), ("not cafe", "not café")):
        page.fill("#search", typed)
        holding = [k for k, r in enumerate(found, 1) if item in (*r.antecedent, r.consequent)]
        assert ranks(page) == holding != []


def test_dragging_selects_text_and_opens_nothing(opened, rules):
    page = opened(rules)
    for where in ("#leads .sentence", "#result-0 .item"):
        page.locator(where).first.scroll_into_view_if_needed()
        box = page.locator(where).first.bounding_box()
        page.mouse.move(box["x"] + 7, box["y"] + 10)
        page.mouse.down()
        page.mouse.move(box["x"] + 70, box["y"] + 10)
        page.mouse.up()
        assert page.evaluate("getSelection().toString()")
        expect(page.locator("details[open], tr.detail")).to_have_count(0)


def test_opening_and_paging_keep_the_readers_place(opened, rules):
    page = opened(rules)
    page.click("#result-12")
    page.locator("#result-20").scroll_into_view_if_needed()
    before = page.locator("#result-20").bounding_box()
    page.click("#result-20")
    assert page.locator("#result-20").bounding_box() == pytest.approx(before, abs=1)
    button = page.locator("#next").bounding_box()
    for first in (25, 50):  # the last page is short
        page.mouse.click(button["x"] + 5, button["y"] + 5)
        expect(page.locator(f"#result-{first}")).to_be_in_viewport(ratio=0.9)
