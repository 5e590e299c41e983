"""Bodies that are ready for a rig to name."""
