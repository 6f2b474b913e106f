"""The benchmarks. README.md gives their method."""
