"""Simulated worlds and their scripted teachers."""
