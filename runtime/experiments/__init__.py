"""The papers' experiments. Each is a module with `run(lab) -> Findings`."""

NAMES = ("navigation",)
