import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import codecs, commands, scale

TABLES = {
    "codecs": codecs.speed,
    "footprint": codecs.footprint,
    "generate": commands.generate,
    "drift": commands.drift,
    "validate": commands.validate,
    "others": commands.others,
    "scale": scale.growth,
}

# An installed package has its bytecode, so ours may not be timed without it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if unknown := set(sys.argv[1:]) - TABLES.keys():
    sys.exit(f"No table {', '.join(unknown)}. There are: {', '.join(TABLES)}.")
print(
    f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores"
)
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or TABLES:
        print(f"\n## {name}\n")
        TABLES[name](Path(folder))
