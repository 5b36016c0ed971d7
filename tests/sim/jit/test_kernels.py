"""The disk cache, and what importing deckopt does to numba. Each run is a new process."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.versions

KERNEL = """
from callee import factor
from deckopt.sim.jit.kernels import kernel

@kernel
def scaled(number):
    return factor() * number

print(scaled(7), "loaded" if scaled.stats.cache_hits else "compiled")
"""
CALLEE = """
from deckopt.sim.jit.routines import inlined

@inlined
def factor() -> int:
    return {}
"""


def python(*arguments, **variables):
    command, environment = [sys.executable, "-B", *arguments], os.environ | variables
    return subprocess.check_output(command, env=environment, text=True).strip()


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    return tmp_path


def run(engine):
    cache = str(engine / "cache" / "numba")
    return python(engine / "main.py", NUMBA_CACHE_DIR=cache, XDG_CACHE_HOME=cache, HOME=cache)


def test_the_cache_goes_stale_when_a_callee_changes(engine):
    assert [run(engine), run(engine)] == ["14 compiled", "14 loaded"]
    (engine / "callee.py").write_text(CALLEE.format(3))
    assert [run(engine), run(engine)] == ["21 compiled", "21 loaded"]


def test_a_damaged_cache_is_replaced(engine):
    run(engine)
    [code], [index] = engine.rglob("*.nbc"), engine.rglob("*.nbi")
    # The first block is in the machine code, so its file still unpickles.
    for file, start in (code, 300), (index, 30):
        content = file.read_bytes()
        file.write_bytes(content[:start] + bytes(512) + content[start + 512 :])
        assert [run(engine), run(engine)] == ["14 compiled", "14 loaded"]


def test_kernels_run_where_no_cache_can_be_written(engine):
    for folder in "cache", "__pycache__":
        (engine / folder).write_text("A file in its place stops even root.")
    assert run(engine) == "14 compiled"
    assert not list(engine.rglob("*.nb?"))


def test_no_class_of_numba_is_altered():
    script = """
import importlib, pkgutil, sys
import numba.core.registry, deckopt.sim

def members():
    modules = [each for name, each in sys.modules.items() if name.startswith(("numba", "llvmlite"))]
    classes = {kind for each in modules for kind in vars(each).values() if isinstance(kind, type)}
    return {kind: dict(vars(kind)) for kind in classes if kind.__module__.startswith("numba")}

def code(names):
    return {name: id(value) for name, value in names.items() if hasattr(value, "__get__")}

before = members()
for module in pkgutil.walk_packages(deckopt.sim.__path__, "deckopt.sim."):
    importlib.import_module(module.name)
assert numba.types.Record in before
print([kind for kind, names in before.items() if code(names) != code(vars(kind))])
"""
    assert python("-c", script) == "[]"
