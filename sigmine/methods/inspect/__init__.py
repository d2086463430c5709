"""How an input is read."""
