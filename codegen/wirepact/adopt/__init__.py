"""Start a contract: its first schema, and its place in the configuration."""
