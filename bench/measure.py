"""Times commands side by side, and prints how they compare with their targets."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "unstick-bench"


class Failed(Exception):
    """A command failed, so its time would mean nothing."""


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    exits: tuple[int, ...] = (0,)
    env: Mapping[str, str] = field(default_factory=dict)
    once: bool = False
    """So slow that it runs in the first round only, with no warm-up."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Peak resident memory. Linux reports no less than that of this script, about 15 MB."""


def diagnose(binary: Path, *inputs: Path) -> Command:
    """Exit 1 is a verdict, not a failure."""
    return Command([binary, "diagnose", *inputs], exits=(0, 1))


def run_once(command: Command) -> Usage:
    env = {**os.environ, **command.env}
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=env,
        )
        _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in command.exits:
            errors.seek(0)
            said = errors.read()[-2000:].decode(errors="replace")
            line = " ".join(map(str, command.words))
            raise Failed(f"`{line}` exited with {process.returncode}:\n{said}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)


def side_by_side(commands: Mapping[str, Command], rounds: int) -> dict[str, Usage]:
    """Median times and highest memory. The commands take turns, so noise falls on all alike."""
    for command in commands.values():
        if not command.once:
            run_once(command)
    runs: dict[str, list[Usage]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            if not (command.once and runs[name]):
                runs[name].append(run_once(command))
    return {
        name: Usage(
            statistics.median(run.seconds for run in taken),
            statistics.median(run.cpu_seconds for run in taken),
            max(run.megabytes for run in taken),
        )
        for name, taken in runs.items()
    }


@dataclass(frozen=True)
class Target:
    name: str
    measured: float
    limit: float
    unit: str = "x"
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.measured >= self.limit if self.at_least else self.measured <= self.limit


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for the docs."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in [header, ["-" * width for width in widths], *rows]:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")
    print()


def print_usage(usage: Mapping[str, Usage]) -> None:
    rows = [
        [
            name,
            f"{used.seconds * 1000:.1f}",
            f"{used.cpu_seconds * 1000:.1f}",
            f"{used.megabytes:.0f}",
        ]
        for name, used in usage.items()
    ]
    print_table(["command", "wall ms", "CPU ms", "peak MB"], rows)


def print_targets(targets: Sequence[Target]) -> bool:
    """Whether all are met."""
    rows = [
        [
            target.name,
            f"{target.measured:.{2 if target.measured < 20 else 0}f}{target.unit}",
            f"{'at least' if target.at_least else 'at most'} {target.limit:g}{target.unit}",
            "met" if target.met else "MISSED",
        ]
        for target in targets
    ]
    print_table(["measure", "measured", "target", "result"], rows)
    return all(target.met for target in targets)
