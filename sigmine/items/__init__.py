"""Turns rows of cells into items: learns them from some rows, and encodes any rows."""
