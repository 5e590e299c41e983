"""A skill's encoders at work: channels in, X vectors out."""

from collections.abc import Mapping

import numpy as np

from ...config import ConfigError, Skill
from ...config.parts import Plugins
from ...dn_core.genome import Vector
from ...sensors.channels import WEBCAM
from ...sensors.senses import Reading, Senses


class Perception:
    def __init__(self, name: str, skill: Skill, plugins: Plugins) -> None:
        try:
            feeds = skill.feeds(name, plugins)
        except ValueError as error:
            raise ConfigError(str(error)) from error
        self._fovea, self._channels = skill.fovea, list(skill.inputs)
        self._feeds = feeds
        self.slow = any(getattr(feed.encoder, "slow", False) for feed in feeds)
        self._call_all("prepare")

    def reset(self) -> None:
        self._call_all("reset")

    def read(self, senses: Senses) -> dict[str, Reading] | None:
        """Its channels, or None if any is absent."""
        readings = {channel: senses.channel(channel) for channel in self._channels}
        if self._fovea and (webcam := senses.channel(WEBCAM)) is not None:
            readings["camera"] = webcam
        if any(reading is None for reading in readings.values()):
            return None
        if senses.cropped and self._fovea:
            readings["camera"] = self._fovea.framed(readings["camera"])
        return readings

    def encode(self, readings: Mapping[str, Reading]) -> dict[str, Vector]:
        x = {}
        for feed in self._feeds:
            reading = readings[feed.channel]
            vectors = feed.encoder.encode(
                self._fovea.boxed(reading) if feed.boxed and self._fovea else reading
            )
            for key, port in feed.ports.items():
                x[port] = np.asarray(vectors[key] if key else vectors, np.float32)
        return x

    def _call_all(self, method: str) -> None:
        for feed in self._feeds:
            if hasattr(feed.encoder, method):
                getattr(feed.encoder, method)()
