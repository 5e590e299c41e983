"""Cameras, microphones and GPS receivers, each read on a thread of its own."""
