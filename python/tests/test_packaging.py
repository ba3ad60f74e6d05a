"""Builds real wheels around a stand-in for the program, which compiles in seconds.

.ci/python-installs.sh installs the real one.
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

pytest.importorskip("hatch_vcs")
pytestmark = pytest.mark.skipif(
    not shutil.which("go") or sys.platform != "linux", reason="needs Go and Linux"
)

MODULE = "example.test/overrule"
VERSION = "1.2.3"
# It imports no standard package, so that each platform compiles only the runtime.
STAND_IN = {
    "go.mod": f"module {MODULE}\n\ngo 1.26.0\n",
    "go.sum": "",
    "cmd/overrule/main.go": f'package main\nimport "{MODULE}/internal/cli"\n'
    "func main() { println(cli.Version()) }\n",
    "internal/cli/version.go": "package cli\nvar releaseVersion string\n"
    "func Version() string { return releaseVersion }\n",
    "internal/cli/version_test.go": "package cli\n",
    "internal/cli/testdata/large.txt": "",
}


@pytest.fixture
def project(tmp_path, repository, go_cache, monkeypatch):
    monkeypatch.setenv("GOCACHE", go_cache)
    monkeypatch.setenv("GOTOOLCHAIN", "local")
    monkeypatch.setenv("SETUPTOOLS_SCM_PRETEND_VERSION", VERSION)
    monkeypatch.delenv("OVERRULE_BIN")
    monkeypatch.delenv("PYTHONPATH")
    clone = tmp_path / "a clone"
    for name, text in STAND_IN.items():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(text)
    litter = shutil.ignore_patterns(".*", "__pycache__", "dist", "tests")
    return shutil.copytree(repository / "python", clone / "python", ignore=litter)


def run(*command, cwd=None, **variables):
    return subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return (done.stdout + done.stderr).strip()


def hatchling(target):
    return sys.executable, "-m", "hatchling", "build", "--target", target


def build(project, target="wheel", **variables):
    succeed(*hatchling(target), cwd=project, **variables)
    (built,) = (project / "dist").iterdir()
    return built


def refusal(project, **variables):
    done = run(*hatchling("wheel"), cwd=project, **variables)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def install(wheel, folder):
    venv.create(folder)
    python = folder / "bin" / "python"
    pip = sys.executable, "-m", "pip", "--python", python
    succeed(*pip, "install", "--no-index", "--no-compile", wheel)
    return python


STATIC = "manylinux_2_17_{0}.manylinux2014_{0}.musllinux_1_1_{0}"


# One of each format of program. Go 1.26's release notes give macOS 12 as its oldest.
@pytest.mark.parametrize(
    ("system", "arch", "tag", "name"),
    [
        ("linux", "arm64", STATIC.format("aarch64"), "overrule"),
        ("darwin", "arm64", "macosx_12_0_arm64", "overrule"),
        ("windows", "amd64", "win_amd64", "overrule.exe"),
    ],
)
def test_a_built_program_is_packed_for_its_platform(project, system, arch, tag, name):
    program = project.parent / "built"
    command = "go", "build", "-o", program, "./cmd/overrule"
    succeed(*command, cwd=project.parent, GOOS=system, GOARCH=arch, CGO_ENABLED="0")

    wheel = build(project, OVERRULE_WHEEL_PROGRAM=str(program), PATH="")

    assert wheel.name == f"overrule-{VERSION}-py3-none-{tag}.whl"
    with zipfile.ZipFile(wheel) as files:
        packed = files.read(f"overrule-{VERSION}.data/scripts/{name}")
        described = files.read(f"overrule-{VERSION}.dist-info/WHEEL").decode()
    assert packed == program.read_bytes()
    tags = [line for line in described.splitlines() if line.startswith("Tag: ")]
    assert sorted(tags) == sorted(f"Tag: py3-none-{one}" for one in tag.split("."))


def test_a_program_linked_to_the_c_library_is_not_called_portable(project):
    wheel = build(project, OVERRULE_WHEEL_PROGRAM=shutil.which("ls"))
    assert wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl")


def test_a_wheel_gives_the_program_and_the_package(project, repository, tmp_path):
    wheel = build(project)
    with zipfile.ZipFile(wheel) as files:
        licence = files.read(f"overrule-{VERSION}.dist-info/licenses/LICENSE")
        assert "overrule/py.typed" in files.namelist()
    assert licence == (repository / "LICENSE").read_bytes()

    python = install(wheel, tmp_path / "environment")
    assert succeed(python.with_name("overrule"), PATH="") == VERSION
    assert succeed(python, "-m", "overrule", PATH="") == VERSION

    python.with_name("overrule").unlink()
    assert "install the package again" in run(python, "-m", "overrule").stderr


def test_the_program_is_found_in_a_target_folder(project, tmp_path):
    target = tmp_path / "target"
    pip = sys.executable, "-m", "pip", "install", "--no-index", "--no-compile"
    succeed(*pip, "--target", target, build(project))
    assert succeed(sys.executable, "-m", "overrule", PYTHONPATH=str(target)) == VERSION


def test_an_editable_install_has_the_program(project, tmp_path):
    python = install(build(project, "wheel:editable"), tmp_path / "environment")
    where = succeed(python, "-c", "import overrule; print(overrule.__file__)")
    assert where.startswith(str(project))
    assert succeed(python, "-m", "overrule") == VERSION


def test_an_sdist_builds_with_no_clone(project, tmp_path, monkeypatch):
    with tarfile.open(build(project, "sdist")) as files:
        assert not [name for name in files.getnames() if "test" in name]
    succeed("tar", "xf", next((project / "dist").iterdir()))
    shutil.rmtree(project.parent)
    monkeypatch.delenv("SETUPTOOLS_SCM_PRETEND_VERSION")

    wheel = build(tmp_path / f"overrule-{VERSION}")
    assert wheel.name.startswith(f"overrule-{VERSION}-py3-none-")


def commit_and_tag(project, tag):
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.test"
    for command in ["init", "add .", "commit -m first", f"tag {tag}"]:
        succeed(*git, *command.split(), cwd=project.parent)


def test_the_version_is_that_of_the_git_tag(project, tmp_path, monkeypatch):
    monkeypatch.delenv("SETUPTOOLS_SCM_PRETEND_VERSION")
    commit_and_tag(project, "v4.5.6")

    wheel = build(project)
    assert wheel.name.startswith("overrule-4.5.6-")
    python = install(wheel, tmp_path / "environment")
    assert succeed(python, "-m", "overrule") == "4.5.6"


def test_a_tag_that_is_no_version_is_ignored(project, monkeypatch):
    monkeypatch.delenv("SETUPTOOLS_SCM_PRETEND_VERSION")
    commit_and_tag(project, "before-step-2-of-3")
    assert build(project).name.startswith("overrule-0.0.1.dev1+g")


def test_source_that_is_not_in_git_builds(project, monkeypatch):
    monkeypatch.delenv("SETUPTOOLS_SCM_PRETEND_VERSION")
    assert build(project).name.startswith("overrule-0.0.0-")


def test_a_missing_go_is_named(project):
    said = refusal(project, PATH="")
    assert "there is no go on PATH" in said
    assert "needs Go 1.26.0 or later" in said


def test_an_old_go_is_named(project):
    (project.parent / "go.mod").write_text(f"module {MODULE}\n\ngo 1.999.0\n")
    assert "needs Go 1.999.0 or later" in refusal(project)


def test_a_compile_error_is_shown(project):
    (project.parent / "internal/cli/version.go").write_text("package cli\n")
    assert "undefined: cli.Version" in refusal(project)


def test_the_python_folder_alone_is_refused(project):
    (project.parent / "go.mod").unlink()
    assert "Install from a whole clone" in refusal(project)


def test_a_wrong_path_to_a_built_program_is_refused(project):
    assert "'nowhere'" in refusal(project, OVERRULE_WHEEL_PROGRAM="nowhere")
