"""The TypeScript front end: from a mirror's declarations to the type model."""
