"""Findings: a short list of significant rules, each of which says something new."""
