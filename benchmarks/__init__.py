"""Speed and memory, beside the alternatives. `python -m benchmarks` runs it all."""
