"""Shader mode's time for a frame, against the same picture drawn with OpenGL on llvmpipe."""

import json
from pathlib import Path

from assets.catalogue import prepare
from harness import tehon
from harness.errors import Unavailable
from harness.images import format_mean_rgb, read_image
from harness.job import Render
from harness.options import Options
from harness.process import run
from harness.report import note, print_table

SCENES = ("toon", "outlined", "sdf", "fog")


def measure(name: str, options: Options) -> None:
    scene = prepare(name, options)
    frames = {"tehon": _tehon_frame(scene, options)}
    if options.peers:
        try:
            frames["llvmpipe"] = _llvmpipe_frame(scene, options)
        except Unavailable as reason:
            note(f"{name}: skipping llvmpipe: {reason}")

    peer = frames.get("llvmpipe")
    rows = [
        [renderer, f"{1000 * frame.seconds:.1f}", format_mean_rgb(frame.image),
         f"{peer.seconds / frame.seconds:.2f}x" if peer else ""]
        for renderer, frame in frames.items()
    ]
    header = ["Renderer", "ms per frame", "Mean RGB", "Speed against llvmpipe"]
    print_table(f"{name}: {options.repeats} frames", header, rows)


def llvmpipe_environment(options: Options) -> dict[str, str]:
    return {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe", "LP_NUM_THREADS": str(options.threads)}


def _tehon_frame(scene: Path, options: Options) -> Render:
    output = options.output(f"{scene.stem}.tehon.exr")
    command = tehon.command(options, "render", scene, "-o", output)
    best = min(tehon.seconds(run(command), "render") for _ in range(options.repeats))
    return Render(read_image(output), best)


def _llvmpipe_frame(scene: Path, options: Options) -> Render:
    program = options.build / "tests" / "gpu" / "tehon-gpu"
    if not program.exists():
        raise Unavailable(f"{program} is not built")
    output = options.output(f"{scene.stem}.llvmpipe.pfm")
    finished = run([program, scene, "-o", output, "--time-frames", options.repeats], llvmpipe_environment(options))
    return Render(read_image(output), json.loads(finished.output)["seconds_per_frame"])
