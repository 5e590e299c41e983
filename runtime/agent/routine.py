"""What the agent asks of a skill at work."""

from ...effectors.guidance import Guidance
from ...sensors.senses import Senses
from .tick import Thought


class Routine:
    """A skill's encoders decide which routine steps the network for it: see `Agent`."""

    zones: tuple[str, ...]  # those that a teacher can teach

    @property
    def encoded(self) -> int:
        """How many results its slow encoders have ready."""
        return 0

    def reset(self) -> None:
        """Forget the context."""

    def think(self, senses: Senses, guidance: Guidance) -> Thought:
        raise NotImplementedError

    def finish(self) -> None:
        """Learn whatever has been taught and is still on its way."""
