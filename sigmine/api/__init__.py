"""The public functions: each reads, searches, corrects and returns a result."""
