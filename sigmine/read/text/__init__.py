"""Delimited text: bytes in, records out."""
