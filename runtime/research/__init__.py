"""Experiments, probes, reports and benchmarks."""
