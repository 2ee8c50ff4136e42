"""The static reference site: one page for each contract, and the schemas."""
