"""Build a release, and publish it."""
