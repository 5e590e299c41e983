"""Pictures, sound and driving logs, as people have them."""
