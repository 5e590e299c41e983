"""Frozen public encoders, run by ONNX Runtime from their publishers' own weights."""
