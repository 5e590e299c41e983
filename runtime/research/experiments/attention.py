"""Scores attention against the simulator's truth, during a frozen drive."""

from collections import Counter
from collections.abc import Mapping

from ....effectors.guidance import Guidance, Value
from ....sensors.encoders.places import apart, neighbours
from ....sensors.senses import Senses
from ....sim.campus.campus import LANDMARKS
from ....sim.campus.course import Course
from ....sim.campus.pointer import RANGE_M, Sighting, sightings
from ....sim.campus.teachers import Navigator
from ...agent import Agent, Tick
from ...brain import Brain

ASK_EVERY = 5  # ticks, for the two imposed questions


class Examiner(Navigator):
    """A navigator, and an observer. It marks each frame with a landmark in range and no obstacle
    in view. The attended landmark is the one nearest to the attended place, and attending to
    nothing is wrong on both counts.
    """

    def __init__(self, course: Course, brain: Brain) -> None:
        super().__init__(course)
        self.marks: Counter[str] = Counter()
        self._robot, self._asked = course.robot, Agent(brain, ["campus"])
        self._seen: list[Sighting] = []

    def guide(self, senses: Senses) -> Guidance:
        self._seen = sightings(self._robot)
        return super().guide(senses)

    def __call__(self, tick: Tick) -> None:
        seen, marks = self._seen, self.marks
        marks["frames"] += 1
        marks["strange"] += tick.strange
        if not seen or seen[0].distance_m > RANGE_M or any(it.kind not in LANDMARKS for it in seen):
            return
        said, nearest = tick.predicted, seen[0]
        meant = min(seen, key=lambda it: apart(int(said.get("place", 0)), it.across, it.down))
        marks.update(["marked", f"kind {nearest.kind}", f"at {nearest.place}"])
        marks["type"] += said.get("type") == meant.kind
        marks["place"] += _finds(said, meant)
        if tick.number % ASK_EVERY == 0:
            found, named = (
                self._asked.tick(tick.senses, Guidance(impose=cue)).predicted
                for cue in (
                    dict[str, Value](type=nearest.kind),
                    dict[str, Value](place=nearest.place),
                )
            )
            marks["asked"] += 1
            marks["found"] += any(_finds(found, it) for it in seen if it.kind == nearest.kind)
            marks["named"] += named.get("type") == nearest.kind


def _finds(said: Mapping[str, Value], thing: Sighting) -> bool:
    return "place" in said and neighbours(int(said["place"]), thing.place)
