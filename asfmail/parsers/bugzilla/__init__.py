"""Bugzilla's mail about one bug: its fields if it is new, else change tables; then a comment."""

from asfmail.parsers.bugzilla.mail import PARSER

__all__ = ["PARSER"]
