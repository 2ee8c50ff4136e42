"""Emitters: each turns the model into paths and text, and writes nothing."""
