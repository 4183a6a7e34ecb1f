"""Work units: a plan and an index. Executors and checkpoints see nothing else."""

from typing import Any, ClassVar, Protocol


class Plan(Protocol):
    tally_type: ClassVar[type]
    """A dataclass of arrays. Where there are several units, its instances add."""

    @property
    def signature(self) -> str:
        """Plans of one run with the same signature have the same units, as far as both go."""

    @property
    def units(self) -> int: ...

    @property
    def unit_cost(self) -> float:
        """Rough nanoseconds for one unit."""

    def __hash__(self) -> int: ...

    def run(self, index: int) -> Any:
        """The tally of one unit: a pure function of the plan and the index."""
