"""One golden as a whole process, with its file written, against OpenGL on llvmpipe doing the same."""

from assets.catalogue import prepare
from harness import tehon
from harness.errors import Unavailable
from harness.options import Options
from harness.process import Command, run
from harness.report import print_table
from workloads.shader import llvmpipe_environment


def measure(options: Options) -> None:
    peer = options.build / "tests" / "gpu" / "tehon-gpu-oiio"
    if not peer.exists():
        raise Unavailable(f"{peer} is not built")
    rows = []
    for name in ("toon", "sdf", "fog"):
        scene = prepare(name, options)
        for extension in ("exr", "png"):
            ours = tehon.command(options, "render", scene, "-o", options.output(f"process.tehon.{extension}"))
            theirs: Command = [peer, scene, "-o", options.output(f"process.llvmpipe.{extension}")]
            # In turns, so that both meet the same machine. Mesa's cache of shaders is on, and warm.
            times = [(run(ours).seconds, run(theirs, llvmpipe_environment(options)).seconds)
                     for _ in range(options.repeats)]
            own, other = (min(column) for column in zip(*times))
            rows.append([f"{name}.{extension}", f"{1000 * own:.0f}", f"{1000 * other:.0f}", f"{other / own:.2f}x"])
    for arguments in (["--help"], ["render", "--bogus"]):
        best = min(run([options.build / "tehon", *arguments], exit_codes=(0, 2)).seconds for _ in range(20))
        rows.append([" ".join(arguments), f"{1000 * best:.1f}", "", ""])
    print_table(f"process: best of {options.repeats}", ["Job", "tehon, ms", "llvmpipe, ms", "Speed"], rows)
