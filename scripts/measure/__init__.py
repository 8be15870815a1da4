"""Measures every figure of docs/performance.md. Run it as `python3 scripts/measure`."""
