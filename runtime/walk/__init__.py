"""Guiding a walk: a phone or a recorded video as the body, and a route as the teacher."""

PERIOD_S = 0.1
STALE_S = 0.6  # an older frame is no frame
