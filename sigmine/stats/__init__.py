"""Sizes of search spaces, corrections for multiple tests, effect sizes and intervals."""
