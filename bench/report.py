"""Measured figures, and their table."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    work: str
    peer: str  # its name and its measurement
    ours: str  # smelt's measurement
    value: float
    must: float | None = None
    aim: float | None = None
    unit: str = "×"
    is_ceiling: bool = False  # less is better

    def meets(self, bar: float | None) -> bool:
        return bar is None or (self.value <= bar if self.is_ceiling else self.value >= bar)

    def show(self, number: float) -> str:
        return (f"{number:.3g}" if number < 100 else f"{number:.0f}") + self.unit

    def verdict(self, bar: float | None) -> str:
        if bar is None:
            return ""
        outcome = "met" if self.meets(bar) else "missed"
        return f"{'≤ ' if self.is_ceiling else ''}{self.show(bar)}, {outcome}"

    def row(self) -> str:
        cells = [self.work, self.peer, self.ours, self.show(self.value),
                 self.verdict(self.must), self.verdict(self.aim)]
        return f"| {' | '.join(cells)} |"


def seconds(value: float) -> str:
    if value < 0.01:
        return f"{value * 1000:.2f} ms"
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.2f} s"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def markdown(figures: list[Figure]) -> str:
    head = ["| Work | Peer | smelt | Result | Must | Aim |", "|---|---|--:|--:|--:|--:|"]
    return "\n".join(head + [figure.row() for figure in figures])
