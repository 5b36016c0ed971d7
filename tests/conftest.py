import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own home, and no way to reach the real card service."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DECKOPT_HOME", str(folder))
    monkeypatch.setenv("DECKOPT_SCRYFALL_URL", "offline://")
    monkeypatch.delenv("DECKOPT_CARDS", raising=False)
    return folder


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command in this process, which saves the imports of a new one."""
    from deckopt.cli.main import main

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["deckopt", *map(str, arguments)])
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code
        return subprocess.CompletedProcess(arguments, code, *capsys.readouterr())

    return call
