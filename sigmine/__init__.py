"""Exact top-k association rules with a stated bound on the risk of a false one."""
