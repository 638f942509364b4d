"""The choices that hold for a whole run of the benchmark."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    build: Path
    work: Path
    data: Path
    threads: int
    repeats: int
    samples: int | None
    shrink: int
    peers: bool
    fresh_reference: bool
    mesa: Path | None

    def output(self, name: str) -> Path:
        """Where a rendered image is left for people to look at."""
        folder = self.work / "images"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name
