"""The benchmarks. scripts/bench runs them; README.md says how to add one."""
