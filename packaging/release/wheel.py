"""wheel.py TREE VERSION FOLDER packs a bundled tree and the Python module as a wheel."""

import base64
import hashlib
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TAG = "py3-none-manylinux_2_28_x86_64"
# pip has no use for these, and no links.
LEFT_OUT = ("lib/systemd", "lib/sysusers.d", "lib/tmpfiles.d", "share/modulefiles")


def main(tree: Path, version: str, folder: Path) -> None:
    name = f"crashfold-{version}"
    info = f"{name}.dist-info"
    files = {f"crashfold/{path.name}": path
             for path in (ROOT / "python/crashfold").iterdir() if path.is_file()}
    for path in sorted(tree.rglob("*")):
        relative = str(path.relative_to(tree))
        if path.is_file() and not relative.startswith(LEFT_OUT):
            files[f"{name}.data/data/{relative}"] = path
    record: list[str] = []
    with zipfile.ZipFile(folder / f"{name}-{TAG}.whl", "w") as wheel:
        def add(member: str, data: bytes, mode: int = 0o100644) -> None:
            entry = zipfile.ZipInfo(member)
            entry.external_attr = mode << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            record.append(f"{member},sha256={digest},{len(data)}\n")

        for member, path in files.items():
            add(member, path.read_bytes(), path.stat().st_mode)
        add(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: crashfold\nVersion: {version}\n"
            "Summary: Crash backtrace symbolizer and deduplicator\nLicense: Apache-2.0\n"
            "Requires-Python: >=3.9\n".encode())
        add(f"{info}/WHEEL", "Wheel-Version: 1.0\nGenerator: crashfold\nRoot-Is-Purelib: false\n"
            f"Tag: {TAG}\n".encode())
        add(f"{info}/entry_points.txt", b"[pytest11]\ncrashfold = crashfold.pytest_plugin\n")
        add(f"{info}/RECORD", "".join([*record, f"{info}/RECORD,,\n"]).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
