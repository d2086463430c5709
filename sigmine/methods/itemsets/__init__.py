"""Self-sufficient itemsets."""
