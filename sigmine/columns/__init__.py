"""A column's cells, and what they hold: text, numbers or dates."""
