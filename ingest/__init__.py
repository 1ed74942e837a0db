"""Readers that yield the plain tables, and the one loader that checks and writes them."""
