"""Keep a JSON wire contract true across Python and TypeScript."""
