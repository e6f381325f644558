"""Many archives on one core against two, and how memory grows with their number."""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import Command, Failed, Target, print_targets, print_usage, side_by_side

# A cluster's row is a few kilobytes, and is held once as data and twice as output.
ROW_KILOBYTES = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, help="an Insights archive; every cluster is a copy")
    parser.add_argument("--clusters", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)


def copies(archive: Path, folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        shutil.copyfile(archive, folder / f"site-{number:05}.tar.gz")
    return folder


def check_all_are_read(binary: Path, folder: Path) -> None:
    """A run that refuses every archive would be fast too."""
    done = subprocess.run([binary, "fleet", folder], capture_output=True, text=True, check=False)
    headline = done.stdout.partition("\n")[0]
    if done.returncode > 1 or "unreadable" in headline:
        raise Failed(f"the archives are not read: {headline}{done.stderr}")


def run(args: argparse.Namespace) -> bool:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2 or args.clusters < 20:
        raise Failed("it needs two cores, and at least 20 clusters")
    many, few = args.clusters, args.clusters // 10

    def fleet(folder: Path, count: int) -> Command:
        pinned = ["taskset", "-c", ",".join(map(str, cores[:count]))]
        return Command([*pinned, args.bin, "fleet", folder, "-o", "json"], exits=(0, 1))

    with tempfile.TemporaryDirectory(prefix="unstick-bench-") as scratch:
        large = copies(args.archive, Path(scratch) / "many", many)
        small = copies(args.archive, Path(scratch) / "few", few)
        check_all_are_read(args.bin, small)
        commands = {
            f"{many} archives, one core": fleet(large, 1),
            f"{many} archives, two cores": fleet(large, 2),
            f"{few} archives, two cores": fleet(small, 2),
        }
        usage = side_by_side(commands, args.rounds)
    print_usage(usage)
    one, two, tenth = usage.values()
    growth = (two.megabytes - tenth.megabytes) * 1000 / (many - few)
    return print_targets(
        [
            Target("two cores against one", one.seconds / two.seconds, 1.7, at_least=True),
            Target("memory for each further cluster", growth, ROW_KILOBYTES, unit=" kB"),
        ]
    )
