"""Maps, tracks and routes."""
