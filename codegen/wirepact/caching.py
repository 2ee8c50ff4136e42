"""The user's cache folder."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Where the compiler and earlier results are kept. It is safe to delete."""
    if chosen := os.environ.get("WIREPACT_CACHE"):
        return Path(chosen).absolute()
    import platformdirs

    return platformdirs.user_cache_path("wirepact")
