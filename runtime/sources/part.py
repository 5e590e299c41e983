"""A stretch of a source, such as 0:70%."""

import re
from fractions import Fraction
from typing import NamedTuple

from ...sensors.senses import SourceError

NUMBER = r"\s*(\d{1,3}(?:\.\d{1,9})?)?\s*%?\s*"


class Part(NamedTuple):
    start: Fraction
    stop: Fraction

    @classmethod
    def parse(cls, text: str) -> "Part":
        """Both ends are percentages, and a missing one is that end of the source."""
        if "%" in text and (match := re.fullmatch(f"{NUMBER}:{NUMBER}", text)):
            part = cls(Fraction(match[1] or 0) / 100, Fraction(match[2] or 100) / 100)
            if part.start < part.stop <= 1:
                return part
        raise SourceError(f"--part {text}: give two rising percentages, such as 0:70% or 70%:100%")

    def __str__(self) -> str:
        return f"{float(100 * self.start):g}:{float(100 * self.stop):g}%"

    def of(self, count: int) -> slice:
        """Parts that meet share no item, and leave none out."""
        return slice(int(self.start * count), int(self.stop * count))


WHOLE = Part(Fraction(0), Fraction(1))
