"""A must-gather as a folder and as archives, against its peers and the decompressors."""

import argparse
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import grow
import peers
from measure import (
    Command,
    Failed,
    Target,
    Usage,
    diagnose,
    print_targets,
    print_usage,
    run_once,
    side_by_side,
)

FACTOR = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, help="a must-gather: a folder, or a tar archive")
    parser.add_argument("--rounds", type=int, default=7)


def unpacked(path: Path, scratch: Path) -> Path:
    if path.is_dir():
        return path
    (scratch / "folder").mkdir()
    subprocess.run(["tar", "-xf", path, "-C", scratch / "folder"], check=True)
    return scratch / "folder"


def packed(folder: Path, archive: Path) -> Path:
    subprocess.run(["tar", "-caf", archive, "-C", folder, "."], check=True)
    return archive


def peer_commands(folder: Path, scratch: Path) -> dict[str, Command]:
    root = next((path.parent for path in folder.glob("**/cluster-scoped-resources")), None)
    if root is None:
        raise Failed(f"{folder} is not a must-gather")
    # omg remembers its must-gather in the home folder.
    home = {"HOME": str(scratch)}
    run_once(Command([peers.omg(), "use", root], env=home))
    return {
        "omg get pods -A": Command([peers.omg(), "get", "pods", "-A"], env=home),
        "must-triage": Command([peers.must_triage(), "--quiet", root], once=True),
        "camgi": Command([peers.camgi(), root]),
    }


def commands(binary: Path, path: Path, scratch: Path) -> dict[str, Command]:
    folder = unpacked(path, scratch)
    gz = path if path.suffix == ".gz" else packed(folder, scratch / "dump.tar.gz")
    xz = path if path.suffix == ".xz" else packed(folder, scratch / "dump.tar.xz")
    larger, wordier = scratch / "larger", scratch / "wordier"
    # In other processes, since this one's peak memory would be counted into every command's.
    with ProcessPoolExecutor() as pool:
        growing = [
            pool.submit(grow.more_namespaces, folder, larger, FACTOR),
            pool.submit(grow.longer_logs, folder, wordier, FACTOR),
        ]
        for job in growing:
            job.result()
    return {
        "folder": diagnose(binary, folder),
        **peer_commands(folder, scratch),
        "tar.gz": diagnose(binary, gz),
        "gzip -dc": Command(["gzip", "-dc", gz]),
        "tar.xz": diagnose(binary, xz),
        "xz -dc -T1": Command(["xz", "-dc", "-T1", xz]),
        "tenfold folder": diagnose(binary, larger),
        "tenfold tar.gz": diagnose(binary, packed(larger, scratch / "larger.tar.gz")),
        "tenfold logs, folder": diagnose(binary, wordier),
        "tenfold logs, tar.gz": diagnose(binary, packed(wordier, scratch / "wordier.tar.gz")),
    }


def targets(usage: dict[str, Usage]) -> list[Target]:
    def ratio(first: str, second: str) -> float:
        return usage[first].seconds / usage[second].seconds

    def memory(*names: str) -> float:
        return max(usage[name].megabytes for name in names)

    longer_logs = memory("tenfold logs, folder", "tenfold logs, tar.gz")
    return [
        Target("folder / omg get pods -A", ratio("folder", "omg get pods -A"), 0.2),
        Target("must-triage / folder", ratio("must-triage", "folder"), 100, at_least=True),
        Target("tar.gz / gzip -dc", ratio("tar.gz", "gzip -dc"), 1),
        Target("tar.xz / xz -dc -T1", ratio("tar.xz", "xz -dc -T1"), 1.1),
        Target("memory", memory("folder", "tar.gz", "tar.xz"), 64, " MB"),
        Target("tenfold folder / folder", ratio("tenfold folder", "folder"), 12),
        Target("tenfold tar.gz / tar.gz", ratio("tenfold tar.gz", "tar.gz"), 12),
        Target("tenfold memory", memory("tenfold folder", "tenfold tar.gz"), 250, " MB"),
        Target("memory with tenfold logs", longer_logs, 64, " MB"),
    ]


def run(args: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory(prefix="unstick-bench-") as scratch:
        usage = side_by_side(commands(args.bin, args.path.resolve(), Path(scratch)), args.rounds)
    print_usage(usage)
    print(f"folder / camgi: {usage['folder'].seconds / usage['camgi'].seconds:.2f}x\n")
    return print_targets(targets(usage))
