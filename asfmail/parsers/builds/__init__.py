"""Build servers' mail: Jenkins and Hudson, GitHub Actions, Buildbot."""

from asfmail.parsers.builds.mail import PARSER

__all__ = ["PARSER"]
