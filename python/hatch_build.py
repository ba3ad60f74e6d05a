"""Puts the program in the wheel, and the program's source in the sdist.

OVERRULE_WHEEL_PROGRAM names a program that is built already, for any platform, as in
a release. Without it, Go builds one.
"""

import os
import re
import shutil
import struct
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any, NoReturn

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# An sdist holds the Go module in this folder. In a clone it is the parent of python/.
SDIST_MODULE = "go"


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            build_data["force_include"].update(go_source(find_module(Path(self.root))))
            return
        if given := os.environ.get("OVERRULE_WHEEL_PROGRAM"):
            program = Path(given)
            if not program.is_absolute() or not program.is_file():
                fail(f"OVERRULE_WHEEL_PROGRAM is {given!r}: give a file's full path.")
        else:
            self.scratch = tempfile.TemporaryDirectory()
            program = Path(self.scratch.name, "overrule")
            build(find_module(Path(self.root)), program, self.metadata.version)
        platform = platform_tag(program.read_bytes())
        name = "overrule.exe" if platform.startswith("win") else "overrule"
        build_data["shared_scripts"][str(program)] = name
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False

    def finalize(
        self, version: str, build_data: dict[str, Any], artifact_path: str
    ) -> None:
        if self.scratch:
            self.scratch.cleanup()


def fail(message: str) -> NoReturn:
    """Ends the build with no traceback, which would bury the message."""
    raise SystemExit(f"overrule: {message}")


def find_module(project: Path) -> Path:
    for folder in (project / SDIST_MODULE, project.parent):
        if (folder / "go.mod").is_file() and (folder / "cmd" / "overrule").is_dir():
            return folder
    fail("the program's source is not beside python/. Install from a whole clone.")


def go_source(module: Path) -> dict[str, str]:
    """Maps the files that the program is built from to their places in an sdist."""
    files = [module / "go.mod", module / "go.sum"]
    files += [*(module / "cmd").rglob("*"), *(module / "internal").rglob("*")]
    return {
        str(file): f"{SDIST_MODULE}/{file.relative_to(module).as_posix()}"
        for file in files
        if file.is_file()
        and not file.name.endswith("_test.go")
        and "testdata" not in file.relative_to(module).parts
    }


def build(module: Path, program: Path, version: str) -> None:
    declared = dict(
        re.findall(r"^(module|go) (\S+)", (module / "go.mod").read_text(), re.MULTILINE)
    )
    go = find_go(module, declared["go"])
    stamp = f"{declared['module']}/internal/cli.releaseVersion={version}"
    # No flag here changes how packages are compiled, so Go's cache of them still serves.
    flags = ["-buildvcs=false", f"-ldflags=-s -w -X {stamp}", "-o", str(program)]
    print("overrule: building the program. The first build takes minutes.", flush=True)
    if subprocess.call([go, "build", *flags, "./cmd/overrule"], cwd=module) != 0:
        fail("Go could not build the program, for the reason above.")


def find_go(module: Path, needed: str) -> str:
    advice = (
        f"installing from source needs Go {needed} or later (https://go.dev/dl). "
        "A release's wheel needs no Go."
    )
    go = shutil.which("go")
    if go is None:
        fail(f"there is no go on PATH, and {advice}")
    # Within the module, a Go that may fetch a newer one answers as that one.
    asked = subprocess.run(
        [go, "version"], cwd=module, capture_output=True, text=True, check=False
    )
    if asked.returncode != 0:
        fail(f"go version said {asked.stderr.strip()!r}, and {advice}")
    found = re.search(r"\bgo(\d+\.\d+(\.\d+)?)", asked.stdout)
    if found and numbers(found[1])[:2] < numbers(needed)[:2]:
        fail(f"{go} is Go {found[1]}, and {advice}")
    return go


def numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


def platform_tag(program: bytes) -> str:
    """Reads the platform from the program itself, so that the tag cannot be wrong."""
    if program.startswith(b"\x7fELF\x02\x01\x01\x00"):  # 64-bit, little-endian, Linux
        tag = linux_tag(program)
    elif program.startswith(b"\xcf\xfa\xed\xfe"):
        tag = macos_tag(program)
    elif program.startswith(b"MZ"):
        tag = windows_tag(program)
    else:
        tag = None
    # Any other system builds its own program.
    return tag or re.sub(r"\W", "_", sysconfig.get_platform())


def linux_tag(elf: bytes) -> str | None:
    (machine,) = struct.unpack_from("<H", elf, 18)
    arch = {62: "x86_64", 183: "aarch64"}.get(machine)
    if arch is None:
        return None
    (start,) = struct.unpack_from("<Q", elf, 32)
    size, count = struct.unpack_from("<HH", elf, 54)
    kinds = {struct.unpack_from("<I", elf, start + i * size)[0] for i in range(count)}
    interpreter = 3
    if interpreter in kinds:
        # With cgo, it is linked to this machine's C library.
        return f"linux_{arch}"
    return f"manylinux_2_17_{arch}.manylinux2014_{arch}.musllinux_1_1_{arch}"


def macos_tag(macho: bytes) -> str | None:
    cpu, _, _, count = struct.unpack_from("<4I", macho, 4)
    arch = {0x1000007: "x86_64", 0x100000C: "arm64"}.get(cpu)
    at, build_version = 32, 0x32
    for _ in range(count):
        command, size = struct.unpack_from("<2I", macho, at)
        if arch and command == build_version:
            (oldest,) = struct.unpack_from("<I", macho, at + 12)
            # From macOS 11 on, installers know major versions only.
            return f"macosx_{oldest >> 16}_0_{arch}"
        at += size
    return None


def windows_tag(pe: bytes) -> str | None:
    (header,) = struct.unpack_from("<I", pe, 60)
    (machine,) = struct.unpack_from("<H", pe, header + 4)
    return {0x8664: "win_amd64", 0xAA64: "win_arm64"}.get(machine)
