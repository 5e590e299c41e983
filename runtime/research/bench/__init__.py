"""Toddle beside its peers, in one process and on one thread. Each part has a `run(bench)`."""

PARTS = (
    "things",
    "words",
    "digits",
    "streets",
    "walks",
    "lessons",
    "step",
    "learners",
    "loop",
    "live",
    "stops",
    "kills",
    "memory",
    "campus",
)
NEED_DATA, NEED_TUBS = (
    ("things", "words", "digits", "streets", "walks", "lessons", "live"),
    ("learners",),
)
