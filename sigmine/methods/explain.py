"""`explain`: one rule's tests, and why `mine` or `findings` lists it or does not."""

from sigmine.methods.rules.explain import explain_rule, place_in_top
from sigmine.methods.rules.explanation import Explanation
from sigmine.methods.rules.record import Rule
from sigmine.methods.rules.rule_text import WrittenRule
from sigmine.options.declare import takes
from sigmine.options.settings import ExplainSettings, FindingsSettings
from sigmine.read.reader import read


@takes(ExplainSettings)
def explain(data: object, rule: WrittenRule | Rule, settings: ExplainSettings) -> Explanation:
    """Measure and test one rule, and say where `mine` ranks it or what keeps it out.

    `rule` is text such as `"a & b -> c"`, a pair `(["a", "b"], "c")` or a `Rule`. `data` and the
    keywords are as for `mine` or, with `findings=True`, as for `findings`.

    >>> baskets = [["tea", "milk"]] * 20 + [["beer"]] * 20
    >>> explain(baskets, "tea -> milk", rhs="milk").rank
    1
    """
    written = (rule.antecedent, rule.consequent) if isinstance(rule, Rule) else rule
    if not settings.findings:
        return explain_rule(read(data, settings), written, settings, place_in_top, "mine")
    from sigmine.methods.findings.placing import place_among_findings
    from sigmine.methods.findings.run import as_search

    asked = FindingsSettings(**{k: v for k, v in vars(settings).items() if k != "findings"})
    source = read(data, asked)
    searching = ExplainSettings(**vars(as_search(asked, source)), findings=True)
    return explain_rule(source, written, searching, place_among_findings, "findings")
