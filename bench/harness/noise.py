"""relMSE = mean((x - r)^2 / (r^2 + 0.01)), estimated so that only the image's own error counts."""

from dataclasses import dataclass, replace

import numpy as np

from harness import tehon
from harness.digest import digest
from harness.images import Image, read_image
from harness.job import Job
from harness.options import Options
from harness.report import note

HALF_SAMPLE_FACTOR = 8
HALF_SEEDS = (1001, 1002)


@dataclass(frozen=True)
class Reference:
    """A converged image, kept as two independent halves so that its remaining noise can be cancelled."""

    first: Image
    second: Image

    @property
    def image(self) -> Image:
        return (self.first + self.second) / 2

    def error_of(self, image: Image) -> float:
        """The image's noise and bias. The halves' errors are independent, so their product averages to 0."""
        return self._relative_mean((image - self.first) * (image - self.second))

    def noise_between(self, one: Image, another: Image) -> float:
        """The noise of either of two independent runs. The reference only weights the pixels."""
        return self._relative_mean((one - another) ** 2 / 2)

    def _relative_mean(self, squared_error: Image) -> float:
        return float(np.mean(squared_error / (self.image**2 + 0.01)))


def reference_for(job: Job, options: Options) -> Reference:
    """tehon's render at 16 times the samples, cached by the scene's files and the settings.

    The key leaves out tehon itself, since a faster sampler converges to the same image.
    """
    return Reference(*(
        _cached_render(replace(job, samples=HALF_SAMPLE_FACTOR * job.samples, seed=seed), options)
        for seed in HALF_SEEDS
    ))


def _cached_render(job: Job, options: Options) -> Image:
    key = digest(job.scene.parent.iterdir(), f"{job.width}x{job.height} {job.samples} {job.seed}")
    path = options.work / "references" / f"{job.name}.{key}.exr"
    if options.fresh_reference or not path.exists():
        note(f"{job.name}: rendering half of the reference at {job.samples} samples")
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_suffix(".unfinished.exr")
        tehon.render_to(unfinished, job, options)
        unfinished.replace(path)
    return read_image(path)
