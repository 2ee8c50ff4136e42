"""Check captured traffic against a contract."""
