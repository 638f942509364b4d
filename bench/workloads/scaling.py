"""How much faster the path tracer is on several threads than on one."""

import math
from dataclasses import replace

from assets.catalogue import prepare
from harness import tehon
from harness.job import Job
from harness.options import Options
from harness.report import print_table

SCENES = ("cornell", "interior")
ROUNDS = 3


def measure(options: Options) -> None:
    header = ["Scene", "Seconds on 1 thread", f"Seconds on {options.threads}", "Speed-up"]
    print_table(f"scaling: best of {ROUNDS}", header, [_row(name, options) for name in SCENES])


def _row(name: str, options: Options) -> list[str]:
    """The two thread counts take turns, so that a busy spell on the machine slows both."""
    job = Job.for_scene(prepare(name, options), options)
    alone = together = math.inf
    for _ in range(ROUNDS):
        alone = min(alone, tehon.render(job, replace(options, threads=1)).seconds)
        together = min(together, tehon.render(job, options).seconds)
    return [name, f"{alone:.2f}", f"{together:.2f}", f"{alone / together:.2f}x"]
