from wirepact.cli import script

script()
