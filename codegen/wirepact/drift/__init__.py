"""Compare a contract's schema with the TypeScript that mirrors it."""
