"""`toddle inspect` and `toddle replay`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .options import Json, Models, Plugin, Publish, Record


def inspect(
    path: Annotated[Path, Argument(help="A brain, source, recording, track or map.")],
    as_json: Json = False,
) -> None:
    """Say what a brain, source, recording, track or map holds."""
    from ..inspection import describe, lines
    from .session import session

    with session(as_json) as run:
        facts = describe(path)
        run.report(facts, *lines(facts))


def replay(
    recording: Annotated[Path, Argument(help="A file made with --record.")],
    into: Annotated[Path | None, Option(metavar="BRAIN", help="Rebuild the brain here.")] = None,
    brain: Annotated[
        Path | None,
        Option("--brain", metavar="BRAIN", help="Begin from this brain, which is only read."),
    ] = None,
    plugin: Plugin = None,
    models: Models = None,
    record: Record = None,
    publish: Publish = None,
    as_json: Json = False,
) -> None:
    """Live a recording again. It exits with 1 if the network acts differently."""
    from ...dn_core import BrainError
    from ..brain import Brain, KeptBrain
    from ..recording import Recording
    from ..replay import Replay, another_brain, beginning
    from .session import say, session, trusted

    with session(as_json, into or brain or Path(), record, publish) as run:
        past = Recording(recording)
        with KeptBrain.open(into) if into else nullcontext(Brain()) as replayer:
            mismatch = None
            if into and replayer.network.age:
                if refusal := another_brain(past, replayer, into):
                    raise BrainError(
                        f"{refusal}. Give a new path, or use `toddle teach` to add it to this brain"
                    )
            elif brain:
                replayer.become(Brain.load(brain))
                if mismatch := another_brain(past, replayer, brain):
                    say(f"{mismatch}.", "yellow")
            else:
                replayer.become(beginning(past))
            replayer.plugins = trusted(plugin)
            again = Replay(past, replayer)
            run.run(
                "Replaying",
                again.agent,
                again.playback,
                again.playback,
                past.header.period_s,
                lambda: past.done,
                [again],
            )

        difference, digest = again.first_difference, replayer.digest()
        run.report(
            {
                "digest": digest,
                "recorded_digest": past.final_digest,
                "ticks": again.ticks,
                "same": not difference,
                "first_difference": difference and difference._asdict(),
                "same_brain": not mismatch,
                "cut": past.cut,
                "damaged_ticks": past.damaged,
            },
            f"Replayed {again.ticks:,} ticks, ending at digest {digest}.",
            str(difference or "The network acted as it did in the recording."),
        )
        if past.cut:
            say(f"{recording} was cut short, so it was replayed up to its last whole tick.")
        if past.damaged:
            say(f"{recording} has {past.damaged:,} damaged ticks, which were passed over.")
    if difference:
        raise Exit(1)
