"""`unstick watch` on 100 nodes and 5,000 pods: idle, under churn, and through a repair."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from big_lab import REPLICAS, big_lab, deployment, kubectl, namespace_of
from measure import Failed, Target, print_table, print_targets

POLICY = """version: 1
repair: [{cause: rollout.host-port-deadlock, namespaces: ["*"], when: always, grace: 1s}]
"""
IDLE_SECONDS = 60
SECONDS_PER_ROLLOUT = 2
CHURNING_DEPLOYMENTS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--minutes", type=float, default=10, help="of churn [default: 10]")


class Watch:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.log, policy = scratch / "log", scratch / "policy.yaml"
        policy.write_text(POLICY)
        with self.log.open("w") as log:
            words = [str(binary), "watch", "--port=0", f"--policy={policy}"]
            self.process = subprocess.Popen(words, stderr=log)

    def wait_for_log(self, phrase: str) -> None:
        deadline = time.monotonic() + 180
        while phrase not in self.log.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise Failed(f"watch never logged `{phrase}`:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.5)

    def megabytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def churn(watch: Watch, minutes: float) -> list[float]:
    """Replaces pods at a steady rate; gives the memory after each rollout was begun."""
    samples: list[float] = []
    began = time.monotonic()
    while time.monotonic() < began + 60 * minutes:
        number = len(samples) % CHURNING_DEPLOYMENTS
        image = f"app=registry.example/shop/app:{time.time_ns()}"
        kubectl("-n", namespace_of(number), "set", "image", f"deployment/app-{number}", image)
        samples.append(watch.megabytes())
        time.sleep(max(0, began + len(samples) * SECONDS_PER_ROLLOUT - time.monotonic()))
    return samples


def repair(watch: Watch) -> None:
    """A repair reads every pod again, so it sets the peak."""
    stuck = deployment(0)
    stuck["metadata"] = {"name": "stuck", "namespace": "default"}
    stuck["spec"]["replicas"] = 1
    pod = stuck["spec"]["template"]["spec"]
    pod["nodeSelector"] = {"lab/first-1": "true"}
    pod["containers"][0]["ports"][0]["hostPort"] = 9123
    kubectl("create", "-f", "-", feed=stuck)
    try:
        kubectl("rollout", "status", "deployment/stuck", "--timeout=180s")
        kubectl("set", "image", "deployment/stuck", "app=stuck:2")
        watch.wait_for_log('"Repaired"')
    finally:
        kubectl("delete", "deployment/stuck", "--cascade=foreground")


def observe(watch: Watch, minutes: float) -> list[Target]:
    watch.wait_for_log("the view is current")
    time.sleep(5)
    start = watch.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    rested, idle_megabytes = watch.cpu_seconds(), watch.megabytes()
    idle = 100 * (rested - start) / IDLE_SECONDS
    samples = churn(watch, minutes)
    busy = 100 * (watch.cpu_seconds() - rested) / (60 * minutes)
    # The first fifth is left out: the Events and old ReplicaSets of churn take time to build up.
    fifth = max(1, len(samples) // 5)
    early, late = statistics.mean(samples[fifth : 2 * fifth]), statistics.mean(samples[-fifth:])
    repair(watch)
    rows = [
        ["idle", f"{idle_megabytes:.0f}", f"{idle:.2f}"],
        ["churn, second fifth", f"{early:.0f}", ""],
        [
            f"churn, last fifth ({len(samples) * REPLICAS} pods in all)",
            f"{late:.0f}",
            f"{busy:.2f}",
        ],
    ]
    print_table(["phase", "MB", "% of a core"], rows)
    return [
        Target("peak memory, a repair included", watch.megabytes("VmHWM"), 100, " MB"),
        Target("CPU when idle", idle, 1, "%"),
        Target(f"growth of memory over {minutes:g} minutes of churn", late / early, 1.05),
    ]


def run(args: argparse.Namespace) -> bool:
    with big_lab(), tempfile.TemporaryDirectory(prefix="unstick-bench-") as scratch:
        watch = Watch(args.bin, Path(scratch))
        try:
            return print_targets(observe(watch, args.minutes))
        finally:
            watch.process.terminate()
            watch.process.wait()
