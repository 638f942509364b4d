"""Builds and runs the OSPRay program in ospray_render/."""

import functools
import json
from pathlib import Path

from harness.errors import Unavailable
from harness.images import read_image
from harness.job import Job, Render
from harness.options import Options
from harness.process import find_program, run
from peers.flat_scene import Json, flat_scene

SOURCE = Path(__file__).with_name("ospray_render")

DEFAULT_TUNING: Json = {"roulette_path_length": 5, "light_samples": 1}
TUNING: dict[str, Json] = {}


def render(job: Job, options: Options, **overrides: int) -> Render:
    program = _built_program(options.work / "ospray")
    output = options.output(f"{job.name}.ospray.pfm")
    with flat_scene(job, DEFAULT_TUNING | TUNING.get(job.name, {}) | overrides) as scene:
        finished = run([program, f"--osp:num-threads={options.threads}", scene, output])
    return Render(read_image(output), json.loads(finished.output)["seconds"])


@functools.cache
def _built_program(build: Path) -> Path:
    cmake = find_program("cmake")
    run([cmake, "-S", SOURCE, "-B", build, "-DCMAKE_BUILD_TYPE=Release"])
    run([cmake, "--build", build])
    program = build / "ospray-render"
    if not program.exists():
        raise Unavailable("OSPRay 3 was not found (set OSPRAY_ROOT to where it is installed)")
    return program
