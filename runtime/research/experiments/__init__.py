"""The papers' experiments. Each is a module with `run(lab) -> Findings`."""

NAMES = (
    "fields",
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
