"""Speed and quality measurements. Run one with `python -m benchmarks.NAME`."""
