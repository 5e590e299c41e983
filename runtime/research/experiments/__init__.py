"""The papers' experiments. Each is a module with `run(lab) -> Findings`."""

NAMES = (
    "curiosity",
    "fields",
    "foresight",
    "grounding",
    "homing",
    "language",
    "lifelong",
    "maintenance",
    "motivation",
    "navigation",
    "racing",
    "position",
    "self",
    "turing",
)
