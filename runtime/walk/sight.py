"""What the camera advises, where the network knows the scene."""

from ...effectors.drive import STOP, Drive
from ...effectors.navigation import Heading, Steadier
from ...sensors.maps.route import Direction
from ..agent import Tick
from ..agent.familiarity import YOUNG, Familiarity
from ..agent.tick import Thought
from ..brain import Brain
from . import CAMPUS, SKILL

HALT_ABOVE = 0.4  # of the votes. A needless stop costs less than a missed one
EXPECTED = 1.6  # a veer counts this many times if the route turns that way too
WARY_TICKS = 15  # after a strange frame, one that looks known may only be luck
YOUNG_MATCH = 0.7  # what an area needs while it has too few neurons to know its usual match
# A robot must drive on in strange light, but a person loses nothing when the camera is silent.
CAMPUS_DOUBT = 0.8
SAME_DIRECTION = 0.5  # half of the match is the direction's, so less means that it was never taught


class Sight:
    """Lessons from walks come first, and then what the campus robot has learned."""

    def __init__(self, brain: Brain) -> None:
        self._brain, self._steadier, self._wary = brain, Steadier(), 0
        self._judges: dict[tuple[str, float], Familiarity] = {}

    def advice(self, tick: Tick) -> tuple[Heading | None, str]:
        """A heading, or else why there is none."""
        drive = self._drive(tick)
        self._wary = WARY_TICKS if drive == "strange scene" else max(self._wary - 1, 0)
        if self._wary and not isinstance(drive, str) and drive != STOP and not tick.guidance.drive:
            drive = "strange scene"
        heading = self._steadier.heading(STOP if isinstance(drive, str) else drive)
        return (None, drive) if isinstance(drive, str) else (heading, "")

    def _drive(self, tick: Tick) -> Drive | str:
        if tick.senses.camera is None:
            return "no picture"
        if tick.guidance.drive:
            return tick.guidance.drive
        walk, campus = (tick.thoughts.get(it, Thought()) for it in (SKILL, CAMPUS))
        why = "not taught yet"
        if walk.out and walk.answers.keys() >= {"veer", "halt"}:
            if float(walk.answers["halt"].value) > HALT_ABOVE and self._knows(SKILL, walk, "halt"):
                return STOP
            if not self._knows(SKILL, walk):
                why = "strange scene"
            elif walk.out.match[SKILL] > SAME_DIRECTION:
                veer = float(walk.answers["veer"].value)
                side = Direction.LEFT if veer < 0 else Direction.RIGHT
                eagerness = EXPECTED if tick.guidance.impose.get("direction") == side else 1
                return Heading.STRAIGHT.drive._replace(steering=eagerness * veer)
        if "steering" not in campus.answers:
            return why
        known = campus.state != "strange" and self._knows(CAMPUS, campus)
        return Drive.of(campus.actions) if known else "strange scene"

    def _knows(self, name: str, thought: Thought, zone: str = "") -> bool:
        """By the skill's areas of doubt that write this zone, or with no zone, that write none."""
        assert thought.out
        skill, network, match = (
            self._brain.config.skills[name],
            self._brain.network,
            thought.out.match,
        )
        for area, share in skill.doubt.items():
            if zone in (skill.y[area].writes or [""]):
                share = max(share, CAMPUS_DOUBT) if name == CAMPUS else share
                judge = self._judges.setdefault((area, share), Familiarity({area: share}))
                least = YOUNG_MATCH if network.neurons[area] < YOUNG else skill.sure_above
                if match[area] < least or judge.is_strange(network, match):
                    return False
        return True
