"""Whether tehon and Cycles converge to the same picture of the glossy scene, region by region.

Cycles' metals scatter multiply here, as tehon's do through energy compensation. Its glossy lobes remain its
own, so a few per cent of difference is a matter of model; a wrong sampler or texture lookup shows as more.
"""

from dataclasses import replace

import numpy as np

from assets.catalogue import prepare
from harness import tehon
from harness.images import Image, format_mean_rgb
from harness.job import Job
from harness.options import Options
from harness.report import print_table
from peers import cycles

SIZE = 256
SAMPLES = 1024
REGIONS_ACROSS = 4


def measure(options: Options) -> None:
    size = SIZE // options.shrink
    job = Job.for_scene(prepare("glossy", options), options)
    job = replace(job, width=size, height=size, samples=options.samples or SAMPLES)
    theirs = cycles.render(job, options, multiscatter=True).image
    ours = tehon.render(job, options).image

    regions = zip(_regions(ours).items(), _regions(theirs).values())
    print_table(
        f"agreement: glossy, {size}x{size}, {job.samples} samples",
        ["Region", "tehon", "Cycles", "tehon / Cycles"],
        [_row(name, our_region, their_region) for (name, our_region), their_region in regions],
    )


def _regions(image: Image) -> dict[str, Image]:
    """A grid counted from the top left, and then the whole."""
    cells = {
        f"row {row}, column {column}": cell
        for row, band in enumerate(np.array_split(image, REGIONS_ACROSS, axis=0), start=1)
        for column, cell in enumerate(np.array_split(band, REGIONS_ACROSS, axis=1), start=1)
    }
    return cells | {"whole image": image}


def _row(name: str, ours: Image, theirs: Image) -> list[str]:
    ratios = ours.mean(axis=(0, 1)) / theirs.mean(axis=(0, 1))
    return [name, format_mean_rgb(ours), format_mean_rgb(theirs), ", ".join(f"{r:.3f}" for r in ratios)]
