"""Guiding a walk: a route gives the instructions, and the camera's advice comes second."""

SKILL, CAMPUS = SKILLS = "walk", "campus"  # the first learns the way, and the second landmarks
PERIOD_S = 0.1
STALE_S = 0.6  # an older frame is no frame
