"""Driving: a picture in, steering and throttle out, and a stop where it is lost."""

from collections import deque
from dataclasses import replace

from ...config import Driving
from ...dn_core.genome import Vector
from ...effectors.dodge import Dodge, dodged
from ...effectors.drive import STOP, Drive, smooth
from ...effectors.guidance import Guidance, Value
from ...sensors.encoders import body
from ...sensors.maps.route import Direction
from ...sensors.senses import Image, Senses
from .attender import Attender
from .familiarity import Familiarity
from .pupil import Pupil, memories
from .tick import Answer, Thought

CORRECTION_TICKS = 60  # after a takeover. Longer teaching is a demonstration, and is averaged
SCENE_TICKS = 4  # a correction spares memories less alike than pictures this far apart


class Driver:
    """Global neurons follow the path. With attention, local ones add a dodge to that."""

    def __init__(self, pupil: Pupil, kind: str, skill: Driving, *, reckless: bool) -> None:
        self._pupil, self._kind, self._skill, self._reckless = pupil, kind, skill, reckless
        self._areas = pupil.writers("steering", skill.y)
        self._familiarity = Familiarity(skill.doubt)
        self._attender = Attender(pupil, f"{kind}_windows", pupil.writers("place", skill.y))
        self.zones = (*Drive._fields, *(Attender.zones if skill.windows else ()))
        self.reset()

    def reset(self) -> None:
        self._last: Drive | None = None
        self._steering = 0.0  # the last, with its dodge
        self._wheel = 0.0  # and what the motors got, whoever drove
        self._recent: deque[dict[str, Vector]] = deque(maxlen=SCENE_TICKS)
        self._correcting = 0  # ticks left
        self._attender.reset()

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        if senses.camera is None:
            self.reset()
            return Thought(drive=STOP)
        if guidance.dream:
            self.reset()
            return Thought(out=self._pupil.brain.network.dream(), state="dreaming", drive=STOP)
        thought = self._drive(senses, guidance, senses.camera)
        self._wheel = (guidance.drive or thought.drive or STOP).steering
        return thought

    def _drive(self, senses: Senses, guidance: Guidance, camera: Image) -> Thought:
        attention, dodge = self._attend(camera, guidance)
        taught = guidance.taught(Drive._fields)
        skill, pupil = self._skill, self._pupil
        seen, kind = self._see(camera), self._kind
        x = seen | {
            f"{kind}_glimpse": seen[f"{kind}_gist"],
            f"{kind}_body": body.feel(senses, self._wheel),
        }
        self._correct(seen, taught, guidance)
        out = pupil.step(x, taught)
        if guidance.mirrored and "steering" in taught:
            self._learn_mirrored(camera, taught, guidance)
        novelty = 1 - max(out.match[area] for area in self._areas)
        thought = Thought(
            x | attention.x,
            out,
            attention.answers,
            novelty=novelty,
            drive=STOP,
            looked=attention.out,
        )
        steering, throttle = (pupil.answer(zone, out.response[zone]) for zone in Drive._fields)
        if steering is None or throttle is None:
            return thought

        self._last = smooth(
            self._last, Drive(float(steering.value), float(throttle.value)), skill.smoothing
        )
        # Under a teacher's eye a new scene is the point, and not a reason to stop.
        strange = not (taught or self._reckless) and (
            not x[f"{self._kind}_view"].any()
            or self._familiarity.is_strange(pupil.brain.network, out.match)
        )
        if guidance.practice and guidance.top_speed and not (taught or strange):
            # Not the gist, or scene by scene it would talk itself into any place.
            pupil.practise({port: it for port, it in seen.items() if port != f"{kind}_gist"})
        path = self._last._replace(throttle=0.0) if strange else self._last
        drive = dodged(path, dodge, self._steering)
        self._steering = drive.steering
        answers = {
            "steering": Answer(path.steering, steering.confidence),
            "throttle": Answer(path.throttle, throttle.confidence),
        }
        return replace(
            thought,
            answers=answers | attention.answers,
            because=memories(out, self._areas) + attention.because,
            state="strange" * strange,
            drive=drive,
        )

    def _see(self, camera: Image) -> dict[str, Vector]:
        return {f"{self._kind}_{sense}": eye.see(camera) for sense, eye in self._skill.eyes.items()}

    def _correct(self, seen: dict[str, Vector], taught: dict[str, Value], told: Guidance) -> None:
        """A teacher who takes over means "not that", and should not need to say it each lap."""
        if taught and self._correcting:
            self._pupil.correct(seen, taught, self._recent[0])
            self._correcting -= 1
        elif not (taught or told.drive):
            self._correcting = CORRECTION_TICKS
        self._recent.append(seen)

    def _learn_mirrored(self, camera: Image, taught: dict[str, Value], guidance: Guidance) -> None:
        if "direction" in guidance.impose:
            self._pupil.impose({"direction": Direction(int(guidance.impose["direction"])).mirrored})
        self._pupil.step(
            self._see(camera[:, ::-1]), taught | {"steering": -float(taught["steering"])}
        )

    def _attend(self, camera: Image, guidance: Guidance) -> tuple[Thought, Dodge]:
        """Look, then learn what is pointed at. Imposing the global scale switches this off."""
        if not self._skill.windows or guidance.impose.get("scale") == 0:
            return Thought(), Dodge()
        windows, attender = self._skill.windows.see(camera), self._attender
        context = {
            zone: guidance.impose[zone] for zone in ("direction",) if zone in guidance.impose
        }
        # Being told where to look must not blind it to what is in its way.
        thought = own = attender.look(windows, context)
        if guidance.impose.keys() & {"place", "type"}:
            thought = attender.look(windows, guidance.impose)
        dodge = Dodge(*(round(float(own.answers.get(zone, (0,))[0]), 4) for zone in Dodge._fields))

        if pointed := guidance.taught(attender.zones):
            attender.learn(windows, pointed, context)
        for glance in guidance.glances:
            attender.learn(windows, glance, {})
        self._pupil.impose(context)
        return thought, dodge
