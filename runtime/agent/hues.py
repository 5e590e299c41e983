"""Attention by colour, as brains of the first release have it: each place has its own neurons."""

from collections.abc import Mapping

import numpy as np

from ...config import Skill
from ...config.skills import ATTENTION
from ...dn_core.genome import Vector
from ...effectors.actions import Values
from ...effectors.dodge import Dodge, dodged
from ...effectors.drive import Drive
from ...effectors.guidance import NOTHING, Guidance, Value
from ...sensors.encoders.places import Scale
from .codec import check_touch
from .learner import Learner, Ports
from .tick import Answer, Thought, memories

CUES = ("place", "type", "scale", "alarm", "direction")  # the zones that pull attention


class HueAttention:
    """Sets the zones that pull on the local neurons, and reads what the winners say.

    Left alone it is cued for any thing, most of all one in the way, with the coming direction and
    the place that it was attending to. An imposed place or type is the only cue.
    """

    def __init__(self, learner: Learner, name: str, skill: Skill) -> None:
        self._learner, self._port = learner, f"{name}_windows"
        self._areas = learner.writers(["place"], skill.y)
        self.reset()

    @property
    def passing(self) -> bool:
        """It keeps no track of a thing from tick to tick."""
        return False

    def reset(self) -> None:
        self._held: dict[str, Value] = {}
        self._dodge, self._steering = Dodge(), 0.0

    def attend(self, x: Ports, guidance: Guidance, sought: str | None) -> Thought:
        """Look, then learn what is pointed at. Imposing the global scale switches this off."""
        if guidance.impose.get("scale") == Scale.GLOBAL:
            self._dodge = Dodge()
            return Thought()
        windows, imposed = (
            x[self._port],
            {**({"type": sought} if sought else {}), **guidance.impose},
        )
        context = {
            zone: guidance.impose[zone] for zone in ("direction",) if zone in guidance.impose
        }
        # Being told where to look must not blind it to what is in its way.
        thought = own = self._look(windows, context)
        if imposed.keys() & {"place", "type"}:
            thought = self._look(windows, imposed)
        self._dodge = Dodge(
            *(round(float(own.answers.get(zone, (0,))[0]), 4) for zone in Dodge._fields)
        )

        if pointed := guidance.taught(ATTENTION):
            self._learn(windows, pointed, context)
        for glance in guidance.glances:
            self._learn(windows, glance, {})
        self._learner.impose(context)
        return thought

    def steer(self, path: Drive, answers: Values, turn: int) -> Drive:
        """The last steering has a say, so that it keeps to the side that it chose."""
        drive = dodged(path, self._dodge, (path.steering + self._steering) / 2)
        self._steering = drive.steering
        return drive

    def claims(self, guidance: Guidance) -> bool:
        """Its dodges are taught as numbers, so all driving is the path's."""
        return False

    def learn(self, x: Ports, guidance: Guidance, own: Drive, *, mirror: bool = False) -> None:
        """It has learned in `attend`."""

    def _look(self, windows: Vector, imposed: Mapping[str, Value]) -> Thought:
        """Its answers have a place and a type only at local scale."""
        learner, x = self._learner, {self._port: windows}
        told = {zone: imposed[zone] for zone in ("place", "type") if zone in imposed}
        context = {zone: imposed[zone] for zone in ("direction",) if zone in imposed}
        self._cue(told or {"scale": Scale.LOCAL, "alarm": 0, **context, **self._held})
        out = learner.step(x, {})
        zones = (zone for zone in ATTENTION if zone in out.response)
        found = {z: a for z in zones if (a := learner.codec.answer(z, out.response[z]))}
        kind = found.get("type", Answer(NOTHING, 0.0))
        local = "place" in told or kind.value == told.get("type", kind.value) != NOTHING
        if not local:
            self._held = {}
            return Thought(x, out, {"scale": Answer(Scale.GLOBAL, kind.confidence)})
        self._held = {"place": found["place"].value} if "place" in found else {}
        answers = found | {"scale": Answer(Scale.LOCAL, kind.confidence)}
        return Thought(x, out, answers, memories(out, self._areas))

    def _learn(
        self, windows: Vector, glance: Mapping[str, Value], context: Mapping[str, Value]
    ) -> None:
        """One step at the place pointed to. Only what the teacher attends to has a `context`."""
        check_touch(glance)
        lesson = dict.fromkeys(Dodge._fields, 0.0) | {**glance}
        self._learner.begin(lesson)
        scale = Scale.GLOBAL if lesson["type"] == NOTHING else Scale.LOCAL
        alarm = {"alarm": 0} if any(lesson[zone] for zone in Dodge._fields) else {}
        self._cue(
            {"place": lesson["place"], "type": lesson["type"], "scale": scale, **alarm, **context}
        )
        self._learner.step({self._port: windows}, lesson)

    def _cue(self, values: Mapping[str, Value]) -> None:
        network = self._learner.brain.network
        network.impose({zone: np.zeros(network.genome.size(zone)) for zone in CUES})
        self._learner.impose(values)
