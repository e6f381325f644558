"""A pasted report against `kubectl version --client`, and how time grows with its size."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from measure import PROJECT, Command, Target, diagnose, print_targets, print_usage, side_by_side

SMALL_BYTES = 2_000_000
FACTOR = 8
# Sorting, maps and caches make even linear work cost a little more per byte as it grows.
SLACK = 1.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, nargs="*", help="[default: the largest test case]")
    parser.add_argument("--rounds", type=int, default=50)


def cases() -> list[Path]:
    return sorted((PROJECT / "tests/cases").glob("*/report.txt"))


def every_case_over_and_over() -> Iterator[str]:
    while True:
        yield from (f"{case.read_text(errors='replace')}\n" for case in cases())


def one_long_table() -> Iterator[str]:
    yield "$ oc get pods -A -o wide\nNAMESPACE  NAME  READY  STATUS  RESTARTS  AGE  IP  NODE\n"
    for n in count():
        state = "0/1  CrashLoopBackOff  9 (2m ago)" if n % 50 == 0 else "1/1  Running  0"
        yield f"team-{n // 40}  app{n}-6c7f9d8b54-q2xzn  {state}  3h  192.0.2.7  node-{n // 100}\n"


def one_long_log() -> Iterator[str]:
    yield "$ oc get nodes\nNAME  STATUS  ROLES  AGE  VERSION\nn1  Ready  worker  3d  v1.31.2\n"
    yield "$ oc -n shop logs web-0\n"
    for n in count():
        yield f'E0102 03:04:05.{n % 10**6:06}       1 sync.go:42] "Retrying" item="shop/web-{n}"\n'


SHAPES: dict[str, Callable[[], Iterator[str]]] = {
    "mixed reports": every_case_over_and_over,
    "one table": one_long_table,
    "one log": one_long_log,
}


def write(path: Path, text: Iterator[str], size: int) -> Path:
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(next(text).encode())
    return path


def growth(binary: Path, scratch: Path) -> list[Target]:
    def name(shape: str, factor: int) -> str:
        return f"{shape}, {factor * SMALL_BYTES // 10**6} MB"

    commands = {}
    for shape, text in SHAPES.items():
        for factor in (1, FACTOR):
            file = write(scratch / f"{name(shape, factor)}.txt", text(), factor * SMALL_BYTES)
            commands[name(shape, factor)] = diagnose(binary, file)
    usage = side_by_side(commands, rounds=3)
    print_usage(usage)
    return [
        Target(
            f"{shape}: time for {FACTOR} times the text",
            usage[name(shape, FACTOR)].seconds / usage[name(shape, 1)].seconds,
            FACTOR * SLACK,
        )
        for shape in SHAPES
    ]


def run(args: argparse.Namespace) -> bool:
    reports = args.reports or [max(cases(), key=lambda case: case.stat().st_size)]
    ours = {f"{path.parent.name}/{path.name}": diagnose(args.bin, path) for path in reports}
    peer = "kubectl version --client"
    usage = side_by_side({**ours, peer: Command(peer.split())}, args.rounds)
    print_usage(usage)
    targets = [
        Target(f"{name} / {peer}", usage[name].seconds / usage[peer].seconds, 0.25) for name in ours
    ]
    with tempfile.TemporaryDirectory(prefix="unstick-bench-") as scratch:
        return print_targets(targets + growth(args.bin, Path(scratch)))
