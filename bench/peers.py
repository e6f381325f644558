"""Other tools that read a must-gather, installed on first use into the cache folder."""

import subprocess
import sys
from pathlib import Path

from measure import CACHE


def from_pypi(package: str, version: str, program: str) -> Path:
    home = CACHE / package
    if not (home / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "-q", f"{package}=={version}"], check=True)
    return home / "bin" / program


def from_crates(crate: str, version: str) -> Path:
    home = CACHE / crate
    if not (home / "bin" / crate).exists():
        subprocess.run(["cargo", "install", "-q", "--root", home, f"{crate}@{version}"], check=True)
    return home / "bin" / crate


def omg() -> Path:
    return from_pypi("o-must-gather", "1.2.6", "omg")


def must_triage() -> Path:
    return from_pypi("must-triage", "0.3.4", "must-triage")


def camgi() -> Path:
    return from_crates("camgi", "0.9.0")
