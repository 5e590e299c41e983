"""Toddle beside its peers, in one process and on one thread. Each part has a `run(bench)`."""

PARTS = (
    "things",
    "words",
    "digits",
    "lessons",
    "step",
    "learners",
    "presets",
    "loop",
    "live",
    "stops",
    "kills",
    "memory",
    "campus",
)
NEED_DATA, NEED_TUBS = ("things", "words", "digits", "lessons", "live"), ("learners", "presets")
