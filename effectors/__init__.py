"""Z out to the world."""
