"""Cache keys."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(files: Iterable[Path], settings: str = "") -> str:
    """A short name that changes with the files' contents or the settings."""
    state = hashlib.sha256(settings.encode())
    for path in sorted(files):
        state.update(path.read_bytes())
    return state.hexdigest()[:16]
