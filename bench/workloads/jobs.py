"""What sequences, checkpoints, shards and studies cost beyond the rendering that they stand for."""

import json
import shutil
from pathlib import Path

from assets.catalogue import prepare
from harness import tehon
from harness.options import Options
from harness.process import run, run_for_peak_megabytes
from harness.report import print_table

EXAMPLES = Path(__file__).resolve().parents[2] / "scenes"


def _empty_folder(options: Options) -> Path:
    folder = options.work / "jobs"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def measure_sequence(options: Options) -> None:
    rows = []
    scenes: dict[str, list[str]] = {"fog": [], "interior": ["--size=480x270", "--samples=2"], "toon": []}
    for name, flags in scenes.items():
        peaks = []
        for frames in (20, 200):
            pattern = _empty_folder(options) / "f.####.exr"
            finished, megabytes = run_for_peak_megabytes(tehon.command(
                options, "render", prepare(name, options), *flags, "--frames", f"1-{frames}", "-o", pattern))
            peaks.append(f"{megabytes:.0f}")
        rest = 1 - tehon.seconds(finished, "render") / finished.seconds
        rows.append([name, f"{finished.seconds:.1f}", f"{100 * rest:.1f}%", ", ".join(peaks)])
    _empty_folder(options)
    print_table("sequence: 200 frames", ["Scene", "Seconds", "Not rendering", "Peak MB for 20, 200"], rows)


def measure_checkpoints(options: Options) -> None:
    """One is forced into each second, since one a minute would be lost in the noise of the timing."""
    frame = ["render", str(prepare("cornell", options)), "--size=1920x1080", "--samples=48"]
    command = tehon.command(options, *frame, "-o", _empty_folder(options) / "a.exr")
    plain, saving = tehon.seconds(run(command), "render"), tehon.seconds(run([*command, "--checkpoint=1"]), "render")
    each = (saving - plain) / plain
    print_table("checkpoints: 1080p, path mode", ["Seconds for each, with its picture", "Share, at one a minute"],
                [[f"{each:.2f}", f"{100 * each / 60:.2f}%"]])


def measure_shards(options: Options) -> None:
    """Each is a whole process on one thread, so that its seconds are its work."""
    jobs: dict[str, list[str | Path]] = {
        "cornell.exr": ["render", prepare("cornell", options), "--samples=128"],
        "probes.exr": ["render", EXAMPLES / "probes.toml", "--size=1280x720", "--exact=probes",
                       "-Drender.term_samples=24"],
        "room.probes": ["bake", EXAMPLES / "probes.toml", "--samples=8192", "-Dprobes.spacing=0.5"],
    }
    rows = []
    for name, job in jobs.items():
        folder = _empty_folder(options)
        alone: list[str | Path] = [options.build / "tehon", *job, "--threads=1", "-o"]
        single = run([*alone, folder / name]).seconds
        shards = [run([*alone, folder / f"{i}.part", f"--shard={i}/16"]).seconds for i in range(1, 17)]
        merge = run([options.build / "tehon", "merge", folder, "--threads=1", "-o", folder / f"merged-{name}"]).seconds
        rows.append([name, f"{single:.1f}", f"{sum(shards):.1f}", f"{merge:.2f}",
                     f"{(sum(shards) + merge) / single:.2f}x", f"{16 * max(shards) / sum(shards):.2f}x"])
    print_table("shards: 16", ["Job", "Single", "Shards", "Merge", "Work", "Slowest over mean"], rows)


def measure_study(options: Options) -> None:
    """Against the same pictures and comparisons, one command each."""
    scene: list[str | Path] = [EXAMPLES / "fog.toml", "--size=640x360"]
    folder = _empty_folder(options)
    study = run(tehon.command(options, "study", *scene, "--samples=16", "--vary=fog.steps=4,8,16,32,64",
                              "--vary=fog.offset=none,bayer", "--vary=fog.divisor=1,2", "-o", folder))
    truth = folder / "pictures" / "fog truth.exr"
    renders = sum(run(tehon.command(options, "render", *scene, "--exact=fog", "-Drender.term_samples=16",
                                    f"--seed={seed}", "-o", folder / "a.exr")).seconds for seed in range(8))
    comparisons = 0.0
    for row in json.loads(study.output)["rows"]:
        settings = [f"-D{key}={value}" for key, value in row.items() if key.startswith("fog.")]
        renders += run(tehon.command(options, "render", *scene, *settings, "-o", folder / "a.exr")).seconds
        comparisons += run(tehon.command(options, "compare", truth, folder / "a.exr"), exit_codes=(0, 1)).seconds
    print_table("study: 20 variants", ["Study", "Renders alone", "Comparisons alone", "Ratio"],
                [[f"{study.seconds:.1f}", f"{renders:.1f}", f"{comparisons:.1f}",
                  f"{study.seconds / (renders + comparisons):.2f}x"]])
