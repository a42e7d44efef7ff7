"""Races Raywright against other renderers. docs/performance.md gives the method."""
