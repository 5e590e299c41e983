"""A study as JSON, and as lines for a terminal."""

from collections.abc import Iterator
from typing import Any

from .lesions import Outcome
from .probes import HIDDEN
from .study import MAJORITY, OURS, Study


def as_json(study: Study, outcome: Outcome | None) -> dict[str, Any]:
    scores = {kind: study.score(OURS, kind) for kind in HIDDEN} | {
        "majority": study.score(MAJORITY)
    }
    return {
        **{name: score.value for name, score in scores.items()},
        "intervals": {name: score.interval for name, score in scores.items()},
        "columns": {kind: study.by_column(OURS, kind) for kind in HIDDEN},
        "controls": {
            it: {**study.score(it)._asdict(), "beaten": study.beats(it)} for it in study.controls
        },
        "tested": len(study.truth),
        "verdict": study.verdict(),
        "intervention": outcome
        and outcome._asdict()
        | {it: getattr(outcome, it)._asdict() for it in ("at_random", "as_busy")},
    }


def lines(study: Study, outcome: Outcome | None) -> Iterator[str]:
    scores = {f"{kind} probe": study.score(OURS, kind) for kind in HIDDEN}
    for name, (value, interval) in (
        scores | {it: study.score(it) for it in study.controls}
    ).items():
        yield f"{name:<18}{value:7.1%}  " + "({:.1%} to {:.1%})".format(*interval or ())
    if len(study.names) > 1:
        for kind in HIDDEN:
            yield f"By column, {kind}: " + ", ".join(
                f"{it:.1%}" for it in study.by_column(OURS, kind)
            )
    yield "Each control has the better of its two probes."
    yield study.verdict()
    if outcome:
        yield (
            f"Silencing the {outcome.neurons} neurons that it relies on most changes the "
            f"steering by {outcome.silenced:.3g}, and swapping them by {outcome.swapped:.3g}. "
            f"As many at random give {outcome.at_random}, "
            f"or {outcome.as_busy} if drawn by how much they fire."
        )
