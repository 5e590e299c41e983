"""What a body senses, as vectors for X."""
