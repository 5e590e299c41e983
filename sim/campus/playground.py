"""A campus with no route and no referee, for a person to drive on."""

import math

from ...effectors.drive import Drive
from ...effectors.guidance import Guidance
from ...sensors.senses import Senses
from .campus import Campus
from .robot import Pose, Robot

ASTRAY_M = 4.0  # from the middle of a path


class Playground:
    """A body, and a teacher who only notes the truth. A robot that hits something or strays is
    put back on the nearest path.
    """

    def __init__(self, campus: Campus, robot: Robot) -> None:
        self._campus, self._robot = campus, robot
        route = next(campus.routes())
        robot.place(Pose(route.point(0), route.heading_rad(0, 1)))

    def sense(self) -> Senses:
        return self._robot.sense()

    def guide(self, senses: Senses) -> Guidance:
        return Guidance(truth=self._robot.truth())

    def act(self, drive: Drive) -> None:
        self._robot.act(drive)
        position, heading_rad = self._robot.pose
        if self._robot.touching or self._campus.distance_to_path_m(position) > ASTRAY_M:
            centre, (east, north) = self._campus.nearest_line(position)
            along_rad = math.atan2(north, east)
            backward = math.cos(along_rad - heading_rad) < 0
            self._robot.place(Pose(centre, along_rad + math.pi * backward))
