"""The parts of benchmarks.calls."""
