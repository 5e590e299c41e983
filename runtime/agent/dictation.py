"""One word being taught: cuts its takes out of whatever the teacher's microphone hears."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...effectors.guidance import NOTHING
from ...sensors.encoders.cochlea import FRAME
from ...sensors.encoders.ear import LAGS, LENGTHS, WINDOW
from ...sensors.encoders.takes import Take, is_spoken, takes
from ...sensors.senses import Sound

LATE_PRESS = 15  # frames before the teaching began, in which a word may have begun
EVERY, KEPT = 10, 400  # frames: how often it looks for takes, and how far back
PAUSE = 60  # frames that a take waits, since a louder one may show that it was only a breath
FAINTER_DB = 12.0  # a take this much fainter than the loudest is somebody else's, or a mutter


class Said(NamedTuple):
    word: str
    sound: Sound  # a window that ends just after the take
    length: int  # frames
    lag: int


class Dictation:
    """Any sound can be taught as "nothing". For a word it must be spoken."""

    def __init__(self, word: str, before: Sound) -> None:
        self.word, self.takes = word, 0
        self._sound = before[-WINDOW * FRAME :]
        self._pressed = len(self._sound) // FRAME
        self._done = self._pressed - LATE_PRESS  # takes that begin before this are not its own
        self._unseen, self._loudest_db = 0, -np.inf

    def hear(self, sound: Sound) -> Iterator[Said]:
        """The takes that this sound ends. How it is cut into blocks makes no difference."""
        while len(sound):
            piece, sound = np.split(sound, [EVERY * FRAME - self._unseen])
            self._sound, self._unseen = np.append(self._sound, piece), self._unseen + len(piece)
            if self._unseen == EVERY * FRAME:
                self._unseen = 0
                yield from self._found(len(self._sound) // FRAME - PAUSE)
                old = max(len(self._sound) // FRAME - KEPT, 0)
                self._sound = self._sound[old * FRAME :]
                self._done, self._pressed = self._done - old, self._pressed - old

    def end(self) -> Iterator[Said]:
        return self._found(len(self._sound))

    def _found(self, ended_by: int) -> Iterator[Said]:
        new = [it for it in takes(self._sound) if it.stop > max(self._done, self._pressed + 2)]
        if self.word == NOTHING:
            ready = [piece for it in new for piece in self._pieces(it) if piece.stop <= ended_by]
        else:
            spoken = [it for it in new if it.start >= self._done and is_spoken(self._sound, it)]
            self._loudest_db = max([self._loudest_db, *(it.peak_db for it in spoken)])
            ready = [
                it
                for it in spoken
                if it.stop <= ended_by and it.peak_db > self._loudest_db - FAINTER_DB
            ]
        for take in ready:
            self._done, self.takes, lag = take.stop, self.takes + 1, LAGS[0] + 1
            padded = np.pad(self._sound, (WINDOW * FRAME, lag * FRAME))
            window = padded[(take.stop + lag) * FRAME :][: WINDOW * FRAME]
            yield Said(self.word, window, take.stop - take.start, lag)

    def _pieces(self, take: Take) -> Iterator[Take]:
        """Talk or music is taught half a second at a time."""
        step = LENGTHS[4]
        for start in range(max(take.start, self._done), take.stop, step):
            yield take._replace(start=start, stop=min(start + step, take.stop))
