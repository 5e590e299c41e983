"""The papers' small worlds: tapes, mazes, sentences and MiniHack's rooms."""
