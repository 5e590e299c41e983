"""Toddle beside its peers, in one process and on one thread. Each part has a `run(bench)`."""

PARTS = ("step", "learners", "loop", "life", "campus")
