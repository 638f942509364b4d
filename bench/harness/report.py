"""Markdown tables go to standard output, and everything else to standard error."""

import sys
from collections.abc import Sequence


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    print(f"### {title}\n")
    for cells in (header, ["-" * width for width in widths], *rows):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)) + " |")
    print(flush=True)
