"""Runs a program and measures it from outside."""

import os
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import Failure, Unavailable

Command = Sequence[str | int | Path]


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float


def find_program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise Unavailable(f"{name} is not installed")
    return Path(found)


def run(command: Command, environment: Mapping[str, str] = {}, exit_codes: Container[int] = (0,)) -> Finished:
    """Returns the standard output and wall time. Any exit code but those given is a failure."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    result = subprocess.run(words, env={**os.environ, **environment}, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if result.returncode not in exit_codes:
        last_words = (result.stdout + result.stderr)[-2000:]
        raise Failure(f"{shlex.join(words)} exited with {result.returncode}:\n{last_words}")
    return Finished(result.stdout, seconds)


def run_for_peak_megabytes(command: Command) -> tuple[Finished, float]:
    """Asks GNU time, because a child of our own would inherit this process's peak resident size."""
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        finished = run([find_program("time"), "--format=%M", f"--output={kibibytes.name}", *command])
        return finished, int(kibibytes.read()) * 1024 / 1e6
