"""One piece of path tracing, stated so that any of the renderers can do it."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.images import Image
from harness.options import Options


@dataclass(frozen=True)
class Job:
    scene: Path
    width: int
    height: int
    samples: int
    seed: int = 0

    @staticmethod
    def for_scene(scene: Path, options: Options) -> "Job":
        """The scene's own settings, except where the command line changes them."""
        settings = tomllib.loads(scene.read_text())["render"]
        width, height = (length // options.shrink for length in settings["size"])
        return Job(scene, width, height, options.samples or settings["samples"])

    @property
    def name(self) -> str:
        return self.scene.parent.name


@dataclass(frozen=True)
class Render:
    image: Image
    seconds: float
    """Includes the BVH build; leaves out start-up, loading and writing."""


Renderer = Callable[[Job, Options], Render]
