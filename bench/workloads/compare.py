"""`tehon compare`, which includes FLIP, against idiff, which does not. Each is timed as a whole process."""

from pathlib import Path

from assets.catalogue import prepare
from harness import tehon
from harness.errors import Unavailable
from harness.options import Options
from harness.process import find_program, run
from harness.report import note, print_table

# Both programs report a difference through their exit code.
TEHON_VERDICTS = (0, 1)
IDIFF_VERDICTS = (0, 1, 2)


def measure(options: Options) -> None:
    pair = _rendered_pair(options)
    command = tehon.command(options, "compare", *pair)
    runs = [run(command, exit_codes=TEHON_VERDICTS) for _ in range(options.repeats)]
    best = min(finished.seconds for finished in runs)
    flip = min(tehon.seconds(finished, "flip") for finished in runs)

    rows = [["tehon", f"{best:.3f}", f"{flip:.3f}", ""]]
    if options.peers:
        try:
            idiff = _idiff_seconds(pair, options)
            rows[0][-1] = f"{idiff / best:.2f}x"
            rows.append(["idiff", f"{idiff:.3f}", "", "1.00x"])
        except Unavailable as reason:
            note(f"compare: skipping idiff: {reason}")
    header = ["Program", "Seconds per process", "Seconds in FLIP", "Speed against idiff"]
    print_table(f"compare: a 1080p PNG pair, best of {options.repeats}", header, rows)


def _rendered_pair(options: Options) -> tuple[Path, Path]:
    """The interior in shader mode, and again with the sun moved a little."""
    golden, capture = options.output("compare.golden.png"), options.output("compare.capture.png")
    frame = ["render", str(prepare("interior", options)), "--mode", "shader", "--size", "1920x1080"]
    run(tehon.command(options, *frame, "-o", golden))
    run(tehon.command(options, *frame, "-o", capture, "-D", "lights.sun.direction=[-0.6, -0.7, 0.27]"))
    return golden, capture


def _idiff_seconds(pair: tuple[Path, Path], options: Options) -> float:
    command = [find_program("idiff"), *pair]
    threads = {"OPENIMAGEIO_THREADS": str(options.threads)}
    return min(run(command, threads, IDIFF_VERDICTS).seconds for _ in range(options.repeats))
