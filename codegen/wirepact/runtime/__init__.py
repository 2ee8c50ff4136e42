"""The modules that are copied into generated packages. They never import wirepact."""
