"""Time to the first pixel and peak memory, for large meshes and for a large frame."""

from assets.catalogue import prepare
from harness import tehon
from harness.options import Options
from harness.process import run_for_peak_megabytes
from harness.report import print_table


def measure(options: Options) -> None:
    print_table("large", ["Scene", "Seconds to load", "Seconds to render", "Peak MB"], [
        _row("1 million triangles, path, 64x64", "terrain-1m", options),
        _row("10 million triangles, path, 64x64", "terrain-10m", options),
        _row("interior, shader, 1920x1080", "interior", options, "--mode", "shader", "--size", "1920x1080"),
    ])


def _row(label: str, name: str, options: Options, *flags: str) -> list[str]:
    output = options.output(f"large.{name}.exr")
    command = tehon.command(options, "render", prepare(name, options), "-o", output, *flags)
    finished, megabytes = run_for_peak_megabytes(command)
    load, render = tehon.seconds(finished, "load"), tehon.seconds(finished, "render")
    return [label, f"{load:.2f}", f"{render:.2f}", f"{megabytes:.0f}"]
