"""Stored text-scaling models."""
