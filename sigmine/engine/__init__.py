"""The exact top-k search that rules and itemsets share."""
