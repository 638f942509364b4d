"""tehon, driven through its command line as a user would."""

import json
from pathlib import Path

from harness.images import read_image
from harness.job import Job, Render
from harness.options import Options
from harness.process import Command, Finished, run


def command(options: Options, *arguments: str | int | Path) -> Command:
    return [options.build / "tehon", *arguments, "--json", "--quiet", "--threads", options.threads]


def seconds(finished: Finished, stage: str) -> float:
    return float(json.loads(finished.output)["seconds"][stage])


def render_to(output: Path, job: Job, options: Options) -> float:
    """Returns the render seconds."""
    flags = ["--size", f"{job.width}x{job.height}", "--samples", str(job.samples), "--seed", str(job.seed)]
    return seconds(run(command(options, "render", job.scene, "-o", output, *flags)), "render")


def render(job: Job, options: Options) -> Render:
    output = options.output(f"{job.name}.tehon.exr")
    elapsed = render_to(output, job, options)
    return Render(read_image(output), elapsed)
