"""Reads files, frames and baskets as rows of cells."""
