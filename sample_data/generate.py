"""Writes the synthetic samples beside this file. The seeds make every run give the same files."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

FOLDER = Path(__file__).parent

# The chance that any basket holds the item.
STAPLES = {
    "apples": 0.14, "bananas": 0.18, "beer": 0.08, "bread": 0.24, "butter": 0.06, "cereal": 0.10,
    "cheese": 0.12, "chocolate": 0.10, "coffee": 0.12, "crisps": 0.07, "eggs": 0.14, "flour": 0.04,
    "jam": 0.03, "milk": 0.22, "nappies": 0.05, "olive oil": 0.04, "onions": 0.10,
    "orange juice": 0.09, "parmesan": 0.02, "pasta": 0.12, "rice": 0.07, "salsa": 0.02,
    "soap": 0.05, "sugar": 0.04, "tea": 0.08, "tomato sauce": 0.04, "tortilla chips": 0.06,
    "wet wipes": 0.02, "wine": 0.07, "yoghurt": 0.11,
}  # fmt: skip
# A basket that holds all of the first gains the second, with this chance.
HABITS = [
    (["pasta"], "tomato sauce", 0.60),
    (["pasta", "tomato sauce"], "parmesan", 0.55),
    (["cereal"], "milk", 0.70),
    (["bread"], "butter", 0.35),
    (["bread", "butter"], "jam", 0.45),
    (["tortilla chips"], "salsa", 0.65),
    (["nappies"], "wet wipes", 0.70),
    (["flour", "eggs"], "sugar", 0.80),
    (["wine"], "cheese", 0.45),
    (["beer"], "crisps", 0.45),
]
# A trip is for the bundle with this chance, and then holds most of it.
BUNDLES = [
    (["pasta", "tomato sauce", "parmesan"], 0.03),
    (["tortilla chips", "salsa"], 0.025),
    (["nappies", "wet wipes"], 0.02),
    (["flour", "sugar", "eggs", "butter"], 0.02),
    (["wine", "cheese"], 0.035),
]


def basket(rng):
    items = {item for item, chance in STAPLES.items() if rng.random() < chance}
    for cause, effect, chance in HABITS:
        if items.issuperset(cause) and rng.random() < chance:
            items.add(effect)
    return sorted(items) or basket(rng)


def baskets(rng):
    return [basket(rng) for _ in range(3000)]


def orders(rng):
    yield ["order_id", "date", "customer", "product", "quantity"]
    for order in range(1200):
        day, customer = date(2024, 1, 1) + timedelta(order // 10), f"C{rng.randrange(700):03}"
        for item in basket(rng):
            yield [10001 + order, day, customer, item, rng.choice([1, 1, 1, 2, 3])]


def customers(rng):
    yield [
        "customer_id", "age", "region", "contract", "internet", "monthly_fee", "support_calls",
        "autopay", "churned",
    ]  # fmt: skip
    for number in range(1, 2001):
        age = rng.randint(18, 80)
        contract = rng.choices(["monthly", "annual", "two-year"], [6 if age < 38 else 2, 2, 2])[0]
        internet = rng.choices(["fibre", "dsl", "none"], [4, 4, 4 if age > 60 else 1])[0]
        fee = {"fibre": 72, "dsl": 48, "none": 26}[internet] + rng.gauss(0, 7)
        calls = rng.choices(range(4), [5, 3, 1, 1])[0]
        autopay = rng.random() < (0.35 if contract == "monthly" else 0.7)
        risk = 0.06
        if contract == "monthly":
            risk += 0.12 + 0.35 * (internet == "fibre") + 0.35 * (calls >= 2)
        yield [
            f"C{number:04}",
            age if rng.random() > 0.02 else "",
            rng.choice(["north", "south", "east", "west"]),
            contract,
            internet,
            f"{fee:.2f}",
            calls,
            "yes" if autopay else "no",
            "yes" if rng.random() < risk else "no",
        ]


def machines(rng):
    yield ["temperature", "vibration", "pressure", "humidity", "speed", "voltage", "status"]
    for _ in range(1500):
        heat, shake, *others = (rng.gauss(0, 1) for _ in range(6))
        scales = [(70, 8), (4, 0.9), (5, 0.6), (45, 9), (1500, 120), (230, 4)]
        readings = zip([heat, shake, *others], scales, strict=True)
        failed = rng.random() < (0.85 if heat > 0 and shake > 0 else 0.08)
        yield [
            *(f"{mean + spread * z:.2f}" for z, (mean, spread) in readings),
            "failed" if failed else "working",
        ]


def trips(rng):
    """From a dash for one thing to a week's shopping, so that all common items go together."""
    for _ in range(7000):
        size = rng.lognormvariate(0, 1.25)
        items = {item for item, chance in STAPLES.items() if rng.random() > (1 - chance) ** size}
        for bundle, chance in BUNDLES:
            if rng.random() < chance:
                items.update(item for item in bundle if rng.random() < 0.9)
        if items:
            yield sorted(items)


SAMPLES = [baskets, orders, customers, machines, trips]

if __name__ == "__main__":
    for seed, sample in enumerate(SAMPLES):
        with (FOLDER / f"{sample.__name__}.csv").open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(sample(random.Random(seed)))
