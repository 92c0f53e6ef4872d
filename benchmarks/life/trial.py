"""An event and its undisturbed twin, each scored at once and two days on."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.life.aims import Aim
from benchmarks.life.catalogue import Event
from benchmarks.life.events import Happening, Size
from benchmarks.life.world import GOOD, SPAM, Score, World


class Look(NamedTuple):
    """How things stand at one time."""

    score: Score
    moved: list[int]  # of the mail of each aim
    examples: dict[str, int]  # as `status` counts them
    left_out: dict[str, int]
    healthy: bool


class Result(NamedTuple):
    aims: list[Aim]
    looks: list[Look]  # at once, and two days on

    @property
    def healthy(self) -> bool:
        return self.looks[-1].healthy

    @property
    def aimed(self) -> list[tuple[Aim, list[int]]]:
        """Each aim, and how much of its mail was moved at each look."""
        return [(aim, [it.moved[n] for it in self.looks]) for n, aim in enumerate(self.aims)]

    @property
    def missed_aims(self) -> list[str]:
        return [
            f"{aim.title}: {moved} of {len(aim.mail)}"
            for aim, moved in self.aimed
            if not all(map(aim.is_met_by, moved))
        ]

    def keeps_up_with(self, twin: "Result") -> bool:
        pairs = zip(self.looks, twin.looks, strict=True)
        return self.healthy and all(own.score.keeps_up_with(its.score) for own, its in pairs)


class Trials:
    def __init__(self, world: World, size: Size = lambda number: number) -> None:
        self.world, self.size = world, size
        self._twins: dict[object, Result] = {}

    def twin(self, event: Event) -> Result:
        if (event.start, event.twin) not in self._twins:
            self._twins[event.start, event.twin] = self._live(event.start, event.twin, None)
        return self._twins[event.start, event.twin]

    def result(self, event: Event, old_command: Path | None = None) -> Result:
        """With `old_command`, that lives through the event, and is then upgraded."""
        return self._live(event.start, event.happen, old_command)

    def moved_without(self, event: Event, aim: Aim) -> int:
        """How much of the aim's mail is moved where the event has not happened."""
        self.begin(event.start)
        return self.world.would_move(aim)

    def begin(self, start: tuple[int, int], old_command: Path | None = None) -> None:
        world, name = self.world, f"{start} {bool(old_command)}"
        world.old_command = old_command
        if not world.restore(name):
            world.restore("empty")
            world.deliver(GOOD, self.size(start[0]), read=True, age=20)
            world.deliver(SPAM, self.size(start[1]), "Junk", age=20)
            world.run()
            world.save(name)
            world.restore(name)

    def _live(self, start: tuple[int, int], happen: Happening, old_command: Path | None) -> Result:
        world = self.world
        self.begin(start, old_command)
        aims = happen(world, self.size) or []
        if old_command:
            world.run(days_later=2)
            world.old_command = None
            world.run()
        at_once = self._look(aims)
        world.wait(2)
        if aims:  # a rebuild may undo what a drag taught, so there must be one
            world.sorter("retrain")
        world.run()
        return Result(aims, [at_once, self._look(aims)])

    def _look(self, aims: list[Aim]) -> Look:
        world = self.world
        (status,) = world.sorter.json("status")
        moved = [*map(world.would_move, aims)]
        return Look(world.score(), moved, status["examples"], status["left_out"], status["healthy"])
