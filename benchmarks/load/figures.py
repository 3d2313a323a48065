"""A measurement beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float
    unit: str = ""
    note: str = ""

    @property
    def is_met(self) -> bool:
        return self.value <= self.most

    def __str__(self) -> str:
        value, most = (f"{round(each, 2):g} {self.unit}".strip() for each in (self.value, self.most))
        return (
            f"{'met ' if self.is_met else 'MISS'}  {self.name:44} {value:>10}   at most {most:9} {self.note}".rstrip()
        )
