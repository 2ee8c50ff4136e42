"""Say whom a change to a contract breaks, and what version it needs."""
