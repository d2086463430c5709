"""Scores `findings` against `mine` on rows drawn from random Bayesian networks.

python benchmarks/findings_scores.py --networks 10
"""

from typing import NamedTuple

import click
import numpy as np
import pyarrow as pa

import sigmine

OUTCOME_LINES = 10
COMMANDS = {"mine": sigmine.mine, "findings": sigmine.findings}


class Design(NamedTuple):
    columns: int
    most_causes: int
    most_values: int
    rows: int


DESIGNS = {
    "trees": Design(30, 1, 4, 5000),
    "up to 2 causes": Design(30, 2, 3, 5000),
    "up to 3 causes": Design(40, 3, 4, 10_000),
    "up to 3 causes, few rows": Design(40, 3, 4, 1000),
}


def network(rng, design):
    """Rows of codes, and each column's causes. The causes' effects on the log odds of a value add
    up, with a weaker one for each combination of them."""
    codes, sizes, causes = [], [], []
    for column in range(design.columns):
        count = min(column, rng.integers(1, design.most_causes + 1))
        own, size = (
            rng.permutation(column)[:count].tolist(),
            rng.integers(2, design.most_values + 1),
        )
        joint = rng.normal(0, 0.5, [*(sizes[each] for each in own), size])
        odds = joint[tuple(codes[each] for each in own)] + rng.gumbel(size=(design.rows, size))
        for each in own:
            odds += rng.normal(0, 1.2, (sizes[each], size))[codes[each]]
        codes.append(odds.argmax(axis=1))
        sizes.append(size)
        causes.append(own)
    return np.array(codes), causes


def table(codes):
    return pa.table({f"v{at}": np.array(list("abcd"))[each] for at, each in enumerate(codes)})


def column_of(item):
    return int(item.partition("=")[0].removeprefix("v"))


def link_scores(command, codes, causes):
    """With a line for each true link: the share of them found, and of lines that add one. A
    restatement takes a line for each column after its first."""
    true = {frozenset((cause, effect)) for effect, own in enumerate(causes) for cause in own}
    result = command(table(codes), top=len(true))
    lines = [([first], each) for first, *rest in result.restatements for each in rest]
    lines = [*lines, *((rule.antecedent, rule.consequent) for rule in result)][: len(true)]
    found, useful = set(), 0
    for antecedent, consequent in lines:
        links = true & {frozenset(map(column_of, (item, consequent))) for item in antecedent}
        useful += not links <= found
        found |= links
    return len(found) / len(true), useful / max(len(lines), 1)


def outcome_area(command, codes, causes):
    """Ten lines about the column with the most links, found and weighted on the even rows: the
    area under the ROC curve on the odd ones."""
    links = [len(own) + sum(at in each for each in causes) for at, own in enumerate(causes)]
    outcome = int(np.argmax(links))
    value = np.bincount(codes[outcome]).argmax()
    rules = command(table(codes[:, ::2]), rhs=f"v{outcome}={'abcd'[value]}", top=OUTCOME_LINES)
    terms = np.ones((codes.shape[1], len(rules) + 1))
    for at, rule in enumerate(rules):
        for item in rule.antecedent:
            terms[:, at] *= codes[column_of(item)] == "abcd".index(item[-1])
    holds = codes[outcome] == value
    scores = terms[1::2] @ logistic_weights(terms[::2], holds[::2])
    hits, misses = scores[holds[1::2]], np.sort(scores[~holds[1::2]])
    beaten = misses.searchsorted(hits, "left") + misses.searchsorted(hits, "right")
    return beaten.mean() / (2 * len(misses))


def logistic_weights(terms, holds):
    """By Newton's method, with a ridge of 1."""
    weights, ridge = np.zeros(terms.shape[1]), np.eye(terms.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-terms @ weights))
        curvature = terms.T @ (terms * (chances * (1 - chances))[:, None]) + ridge
        weights += np.linalg.solve(curvature, (holds - chances) @ terms - weights)
    return weights


@click.command(help=__doc__)
@click.option("--networks", default=10, help="How many of each design.")
def main(networks):
    print("| networks | columns | rows | command | links found | useful lines | outcome area |")
    print("| --- " * 7 + "|")
    for number, (title, design) in enumerate(DESIGNS.items()):
        drawn = [network(np.random.default_rng([number, seed]), design) for seed in range(networks)]
        for name, command in COMMANDS.items():
            scores = [
                (*link_scores(command, *each), outcome_area(command, *each)) for each in drawn
            ]
            means = " | ".join(f"{mean:.2f}" for mean in np.mean(scores, axis=0))
            print(
                f"| {title} | {design.columns} | {design.rows:,} | `{name}` | {means} |", flush=True
            )


if __name__ == "__main__":
    main()
