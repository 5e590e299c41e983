"""The four lights that a campus can be seen in."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Light:
    """A surface shows its own colour × (`ambient` + `sun` × the cosine of the sun's angle)."""

    elevation_deg: float
    azimuth_deg: float  # anticlockwise from east
    sun: Colour
    ambient: Colour
    sky: Colour
    noise: float  # the camera's, as a standard deviation in 0-255 values

    @property
    def toward_sun(self) -> NDArray[np.float64]:
        up, around = math.radians(self.elevation_deg), math.radians(self.azimuth_deg)
        level = math.cos(up)
        return np.array([level * math.cos(around), level * math.sin(around), math.sin(up)])

    @property
    def shade(self) -> NDArray[np.float64]:
        """The share of each colour that level ground keeps in a shadow."""
        ambient = np.array(self.ambient)
        return np.asarray(ambient / (ambient + np.array(self.sun) * self.toward_sun[2]))


LIGHTS = {
    "noon": Light(62, -80, (0.68, 0.65, 0.56), (0.46, 0.49, 0.56), (0.55, 0.73, 0.96), 1.5),
    "morning": Light(24, -10, (0.95, 0.82, 0.60), (0.42, 0.46, 0.55), (0.74, 0.82, 0.93), 2.0),
    "dusk": Light(12, 170, (1.15, 0.62, 0.26), (0.25, 0.23, 0.32), (0.82, 0.52, 0.42), 3.5),
    "overcast": Light(50, -120, (0.12, 0.12, 0.12), (0.62, 0.64, 0.67), (0.76, 0.78, 0.80), 2.0),
}
