"""A live cluster of 100 nodes and 5,000 pods, against `kubectl get pods -A -o json`."""

import argparse
import json
import subprocess

from big_lab import big_lab
from measure import Command, Failed, Target, diagnose, print_targets, print_usage, side_by_side

OURS = "unstick diagnose"
PEER = "kubectl get pods -A -o json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rounds", type=int, default=5)


def run(args: argparse.Namespace) -> bool:
    with big_lab():
        answer = subprocess.run(
            [args.bin, "diagnose", "-o", "json"], capture_output=True, check=False
        )
        if answer.returncode or json.loads(answer.stdout)["skipped"]:
            raise Failed(f"the lab was not read whole, or is unwell:\n{answer.stdout[:2000]!r}")
        usage = side_by_side({OURS: diagnose(args.bin), PEER: Command(PEER.split())}, args.rounds)
    print_usage(usage)
    return print_targets(
        [
            Target(f"{OURS} / {PEER}", usage[OURS].seconds / usage[PEER].seconds, 0.5),
            Target(f"{OURS}: peak memory", usage[OURS].megabytes, 150, " MB"),
        ]
    )
