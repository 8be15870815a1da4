"""A module for each part of docs/performance.md. Its `measure` gives the Markdown that goes there."""
