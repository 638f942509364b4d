"""The path tracers that tehon is measured against."""
