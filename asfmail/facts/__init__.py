"""Extraction of typed rows from one record. The functions are pure, so they run in the workers.

Exports store the facts, so a later release can build new tables from them.
"""
