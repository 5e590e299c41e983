"""What the pretrained MobileNet makes of a walker's view."""

from dataclasses import dataclass
from functools import cache

from ..pretrained import models
from ..pretrained.graph import Floats
from ..pretrained.vision import MobileNet
from ..senses import Image, SourceError

PIXELS = (256, 192)  # which gives a map of 8 × 6 places


@dataclass(frozen=True)
class Ahead:
    """`scene` is the whole picture. `near` is its lower middle, where the walker will step."""

    @property
    def ports(self) -> dict[str, int]:
        return {"scene": MobileNet.WIDTH, "near": MobileNet.MAP_WIDTH}

    def prepare(self) -> MobileNet:
        """Download and build the network, if that has not been done."""
        return _network()

    def encode(self, rgb: Image) -> dict[str, Floats]:
        scene, places = self.prepare()(rgb)
        return {"scene": scene, "near": places[3:, 2:6].mean(axis=(0, 1))}


@cache
def _network() -> MobileNet:
    model = models.MODELS[models.MOBILENET]
    try:
        return MobileNet(models.weights(models.MOBILENET, model.sha256), *PIXELS)
    except SourceError as error:
        raise SourceError(str(error).replace(model.raw_preset, "walk-raw")) from error
