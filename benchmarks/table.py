"""Results as a Markdown table."""

import operator
from typing import Literal, NamedTuple

HEADER = "| Measure | Result | Target | Verdict | Detail |\n|---|--:|---|---|---|"
_TESTS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


class Target(NamedTuple):
    relation: Literal["at least", "at most", "under"]
    bound: float


class Row(NamedTuple):
    measure: str
    value: float | None
    """`None` where the sources lack the mail for it."""
    target: Target | None
    detail: str
    unit: str = "times"

    def __str__(self) -> str:
        result, target, verdict = "not measured", "", ""
        if self.target:
            target = f"{self.target.relation} {self.target.bound:g} {self.unit}"
        if self.value is not None:
            result = f"{self.value:,.2f} {self.unit}"
            if self.target:
                met = _TESTS[self.target.relation](self.value, self.target.bound)
                verdict = "met" if met else "**missed**"
        return f"| {self.measure} | {result} | {target} | {verdict} | {self.detail} |"
