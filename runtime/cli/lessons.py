"""`toddle undo`, `forget`, `restore`, `purge` and `rename`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from .options import BrainPath, Json

REVERSIBLE = "`toddle restore` takes this back, until `toddle purge`."
MIXED = "The first release mixed its lessons' neurons, so traces of this one may stay in others."


def undo(brain: BrainPath, as_json: Json = False) -> None:
    """Take out the latest lesson."""
    _edit(brain, as_json, "forget")


def forget(
    brain: BrainPath,
    lesson: Annotated[
        str, Argument(metavar="NUMBER|NAME", help="A lesson, or a name for all that taught it.")
    ],
    as_json: Json = False,
) -> None:
    """Take out any lesson, and keep the others. `toddle inspect` lists them."""
    by_number = lesson.isascii() and lesson.isdecimal() and len(lesson) < 10
    _edit(brain, as_json, "forget", **{"lesson": int(lesson)} if by_number else {"name": lesson})


def restore(
    brain: BrainPath,
    lesson: Annotated[
        int | None, Argument(metavar="[NUMBER]", show_default="what was taken out last")
    ] = None,
    as_json: Json = False,
) -> None:
    """Put back a lesson that was undone or forgotten."""
    _edit(brain, as_json, "restore", lesson=lesson)


def purge(brain: BrainPath, as_json: Json = False) -> None:
    """Drop forgotten lessons from the file for good, with their pictures and sounds."""
    _edit(brain, as_json, "purge")


def rename(brain: BrainPath, old: str, new: str, as_json: Json = False) -> None:
    """Rename a thing, a word or a type."""
    _edit(brain, as_json, "rename", old=old, new=new)


def _edit(path: Path, as_json: bool, do: str, **how: Any) -> None:
    from ...dn_core import BrainError
    from ..brain import KeptBrain
    from .session import session

    with session(as_json) as run:
        with KeptBrain.open(path, create=False) as brain:
            before = brain.lessons
            try:
                said = brain.edit(do, **how)
            except BrainError as error:
                raise BrainError(f"{path}: {error}") from error
        left = {lesson.number for lesson in brain.lessons}
        gone = [
            {"lesson": it.number, "time": it.time, "source": it.source}
            for it in before
            if it.number not in left
        ]
        shared = brain.network.lessons["shared"]
        mixed = any(shared[it.number] for it in before[:-1] if it.number not in left)
        neurons = sum(brain.network.neurons.values())
        facts = {"done": said, "neurons": neurons, "digest": brain.digest(), "undoable": len(left)}
        run.report(
            facts | ({"undone": gone[-1], "forgotten": gone} if gone else {}),
            said,
            *([REVERSIBLE] if gone else []),
            *([MIXED] if mixed else []),
            f"{path} has {len(left):,} lessons and {neurons:,} neurons.",
        )
