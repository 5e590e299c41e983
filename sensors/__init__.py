"""Devices and files in, vectors out."""
