"""The values that options can take, and the limits on them. Cheap to import."""

from typing import Literal

Measure = Literal["leverage", "lift", "confidence", "support", "coverage", "p"]
Filter = Literal["significant", "productive", "nonredundant", "none"]
SearchCorrection = Literal["bonferroni", "layered", "none"]
HoldoutCorrection = Literal["holm", "by", "bonferroni"]

MAX_ANTECEDENT_ITEMS = 20
MAX_ITEMSET_SIZE = 24  # an itemset of L items has 2^(L-1) splits to test
MAX_ROWS = 2**31 - 1
