"""Extraction of the build that a mail reports."""

from typing import NamedTuple

from asfmail.records import Build


class BuildFact(NamedTuple):
    group: str
    """The grouping key: equal for all facts that may describe this build."""
    system: str
    job: str | None
    number: int | None
    result: str | None
    url: str | None
    repository: str | None
    branch: str | None


def extract_build(build: Build, key: str | None, mail_id: str) -> BuildFact:
    is_numbered = build.number is not None and build.job
    numbered_group = f"{build.system} {build.job} {build.number}"
    return BuildFact(
        group=numbered_group if is_numbered else f"{build.url or mail_id} {key}",
        system=build.system,
        job=build.job,
        number=build.number,
        result=build.result,
        url=build.url,
        repository=build.repository,
        branch=build.branch,
    )
