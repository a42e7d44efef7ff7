"""What a contest finds. Every measure is a cost, so less is better."""

from dataclasses import asdict, dataclass, field, replace
from statistics import geometric_mean, median
from typing import Any

from .track import US, Cost


@dataclass
class Figure:
    """One scene and one rival, with a value for each run."""

    scene: str
    rival: str
    unit: str
    ours: list[float]
    theirs: list[float]
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def ratio(self) -> float:
        return median(self.theirs) / median(self.ours)

    @property
    def spread(self) -> tuple[float, float]:
        """The least and the greatest ratio within one round."""
        ratios = [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=False)]
        return min(ratios), max(ratios)


def against_rivals(scene: str, costs: dict[str, list[Cost]], unit: str = "s") -> list[Figure]:
    values = {name: [cost.seconds if unit == "s" else cost.mebibytes for cost in runs] for name, runs in costs.items()}
    return [Figure(scene, name, unit, values[US], theirs) for name, theirs in values.items() if name != US]


@dataclass
class Row:
    title: str
    target: float
    figures: list[Figure] = field(default_factory=list)
    # The ratio is ours to theirs, and the target is the most that it may be.
    is_ceiling: bool = False
    # What the ratio must reach on every scene.
    floor: float = 0
    note: str = ""
    absent: list[str] = field(default_factory=list)
    # False if the rivals' values are stored ones.
    alternated: bool = True

    def closest(self) -> list[Figure]:
        """The best rival on each scene."""
        scenes = dict.fromkeys(figure.scene for figure in self.figures)
        return [min((figure for figure in self.figures if figure.scene == scene), key=lambda f: f.ratio) for scene in scenes]

    def shown(self, ratio: float) -> float:
        return 1 / ratio if self.is_ceiling else ratio

    @property
    def ratio(self) -> float:
        return self.shown(geometric_mean(figure.ratio for figure in self.closest()))

    @property
    def spread(self) -> list[float]:
        return sorted(self.shown(geometric_mean(figure.spread[end] for figure in self.closest())) for end in (0, 1))

    @property
    def met(self) -> bool:
        if self.is_ceiling:
            return self.ratio <= self.target
        return self.ratio >= self.target and all(figure.ratio >= self.floor for figure in self.figures)

    def to_json(self) -> dict[str, Any]:
        row = asdict(self)
        for stored, figure in zip(row["figures"], self.figures, strict=True):
            stored["summary"] = {"ours": median(figure.ours), "theirs": median(figure.theirs), "ratio": self.shown(figure.ratio)}
        return row | {"summary": {"ratio": self.ratio, "spread": self.spread, "met": self.met} if self.figures else None}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Row":
        def measured(item: dict[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in item.items() if key != "summary"}

        return replace(Row(**measured(stored)), figures=[Figure(**measured(figure)) for figure in stored["figures"]])
