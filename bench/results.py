"""A measured ratio beside its target, and the forms in which results are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Row:
    """Our cost and a peer's. The ratio is how many times better we are, or with `at_most`, ours
    over the peer's. A row with no target is there for scale."""

    name: str
    ours: float
    peer_name: str
    peer: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "ms"
    # The chart has a bar for each headline and name: the geometric mean of those rows.
    headline: str | None = None

    @property
    def ratio(self) -> float:
        over, under = (self.ours, self.peer) if self.at_most else (self.peer, self.ours)
        return over / under if under else math.inf

    @property
    def met(self) -> bool | None:
        if self.at_most:
            return self.ratio <= self.at_most
        return self.ratio >= self.at_least if self.at_least else None

    @property
    def shortfall(self) -> float:
        """How many times too costly we are for the target."""
        return self.ours / self.peer * (self.at_least or 1) / (self.at_most or 1)

    def cells(self) -> list[str]:
        target = f"≥ {self.at_least:g}" if self.at_least else ""
        return [
            self.name,
            f"{figure(self.ours)} {self.unit}",
            self.peer_name,
            f"{figure(self.peer)} {self.unit}",
            f"{self.ratio:.2f}",
            f"≤ {self.at_most:g}" if self.at_most else target,
            {True: "met", False: "missed", None: ""}[self.met],
        ]

    def line(self) -> str:
        return "  {:<28}{:>12}  {:<26}{:>12}{:>8}  {:<7}{}".format(*self.cells()).rstrip()

    def as_json(self) -> dict[str, object]:
        ratio = self.ratio if math.isfinite(self.ratio) else None
        return asdict(self) | {"ratio": ratio, "met": self.met}


def figure(value: float) -> str:
    """At least three digits, and no exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def markdown(machine: Mapping[str, str], cases: Mapping[str, Sequence[Row]]) -> str:
    lines = [
        *(f"- {name}: {version}" for name, version in machine.items()),
        "",
        "| Case | Measure | rowcast | Against | Its cost | Ratio | Target | Result |",
        "|---|---|--:|---|--:|--:|---|---|",
        *(f"| {' | '.join([case, *row.cells()])} |" for case in cases for row in cases[case]),
    ]
    return "\n".join(lines) + "\n"
