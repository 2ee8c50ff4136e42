"""Time wirepact beside its peers, in one run: `python3 run.py -s bench`."""
