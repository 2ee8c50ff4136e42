"""The JSON Schema front end: files in, the model out."""
