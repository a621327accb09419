"""Scanning, sorting, grouping and caching typed rows."""
