"""Installs a clone of the last commit in every way, deletes it, and uses what was installed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
IRIS = ROOT / "tests/data/iris_train.csv"
INHERITED = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "PYTHONPATH", "DENDRA_SIM_PATH")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in INHERITED}

PYTHON_USER = """
from dendra import DendraClassifier
from sklearn.datasets import load_iris
X, y = load_iris(return_X_y=True)
model = DendraClassifier().fit(X, y)
on_cpu = model.decision_function(X)
assert (model.set_params(device="sim").decision_function(X) == on_cpu).all()
print(model.score(X, y))
"""


def run(*command, **variables):
    result = subprocess.run(
        command, capture_output=True, text=True, env=ENVIRONMENT | variables, cwd="/"
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def pip_install(environment, requirement):
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin/pip", "install", "--no-compile", requirement)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    clone = home / "clone"
    run("git", "clone", ROOT, clone)
    run("make", "-C", clone, "install", f"DESTDIR={home}/staged", "PREFIX=/usr")
    run("make", "-C", clone, "install", f"PREFIX={home}/my prefix")
    run("make", "-C", clone, "wheel", f"VENV={sys.prefix}")
    pip_install(home / "from-wheel", next(clone.glob("build/wheel/*manylinux*.whl")))
    pip_install(home / "from-git", f"git+file://{clone}")
    shutil.rmtree(clone)
    yield home
    shutil.rmtree(home)


@pytest.fixture(scope="module")
def prefix(home):
    return home / "my prefix"


def test_destdir_stages_the_same_files(home, prefix):
    def files(folder):
        return {str(path.relative_to(folder)) for path in folder.rglob("*")}

    assert files(home / "staged/usr") == files(prefix)
    assert {"share/man/man1/dendra.1", "lib/udev/rules.d/60-dendra.rules"} <= files(prefix)
    assert (home / "staged/usr/lib/pkgconfig/dendra.pc").read_text().startswith("prefix=/usr\n")


def test_the_shared_library_is_versioned_and_exports_the_header_alone(prefix):
    library = prefix / "lib/libdendra.so"
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    declared = re.findall(r"\b(dendra_\w+)\(", (prefix / "include/dendra.h").read_text())
    assert set(exported) == set(declared)
    headers = run("objdump", "-p", library)
    assert re.search(r"SONAME +libdendra\.so\.1\n", headers)
    assert "libstdc++" not in headers


def test_the_program_trains_and_predicts_on_cpu_and_sim(home, prefix):
    program, model = prefix / "bin/dendra", home / "model.json"
    run(program, "train", IRIS, "-o", model)
    answers = {run(program, "predict", model, IRIS, "-d", d) for d in ("cpu", "sim", "sim:hx8k")}
    assert [len(text.splitlines()) for text in answers] == [106]


@pytest.mark.parametrize("static", [False, True])
def test_the_readmes_example_builds_through_pkg_config(home, prefix, static):
    example = re.search(r"```c\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (home / "example.c").write_text(example.replace('open("cpu"', 'open("sim"'))
    query = ["pkg-config", "--cflags", "--libs", "dendra"] + ["--static"] * static
    flags = run(*query, PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"))
    flags = shlex.split(flags.replace("-ldendra", "-l:libdendra.a") if static else flags)
    run("cc", "-Wall", "-Werror", home / "example.c", "-o", home / "example", *flags)
    assert "virginica" in run(home / "example", IRIS)


@pytest.mark.parametrize("environment", ["from-wheel", "from-git"])
def test_pip_gives_a_package_that_runs_on_cpu_and_sim(home, environment):
    assert float(run(home / environment / "bin/python", "-c", PYTHON_USER, PATH="")) > 0.9


def test_the_wheel_brings_every_library_that_a_bare_system_lacks(home):
    package = next((home / "from-wheel").glob("lib/*/site-packages/dendra"))
    needed = re.findall(r"(lib[\w+]+)\S* => (\S+)", run("ldd", *package.rglob("*.so")))
    from_system = {name for name, path in needed if not path.startswith(str(home))}
    assert from_system <= {"libc", "libm", "libpthread", "libz", "libstdc++", "libgcc_s"}
