"""Larger must-gathers, made from a real one."""

import re
import shutil
from pathlib import Path

UID = re.compile(rb"(uid: )[0-9a-f]{2}(?=[0-9a-f]{6}-)")


def files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in files(folder))


def copy_namespace(folder: Path, copy: int) -> None:
    name = f"{folder.name}-copy{copy}"
    mention = re.compile(rb"(?m)(namespace: )" + re.escape(folder.name.encode()) + rb"$")
    for file in files(folder):
        target = folder.with_name(name) / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        content = file.read_bytes()
        if file.suffix == ".yaml":
            content = mention.sub(rb"\g<1>" + name.encode(), content)
            content = UID.sub(rb"\g<1>%02x" % (copy % 256), content)
        target.write_bytes(content)


def more_namespaces(source: Path, target: Path, factor: int) -> None:
    """Copies the namespaces under new names until the whole is `factor` times as large."""
    shutil.copytree(source, target)
    namespaces = [path for path in target.glob("**/namespaces/*") if path.is_dir()]
    copies = round((factor - 1) * size(target) / sum(map(size, namespaces)))
    for copy in range(1, copies + 1):
        for folder in namespaces:
            copy_namespace(folder, copy)


def longer_logs(source: Path, target: Path, factor: int) -> None:
    shutil.copytree(source, target)
    for log in target.rglob("*.log"):
        content = log.read_bytes()
        with log.open("ab") as longer:
            for _ in range(factor - 1):
                longer.write(content)
