"""Probes: what a network's activity says about its world and body, beside the controls."""
