import pytest

from deckopt import plugins


@pytest.fixture
def toy_file(tmp_path, monkeypatch):
    """A study file whose objective needs no compiling."""
    monkeypatch.setitem(
        plugins.BUILT_IN["objective"], "bowl", plugins.Plugin("tests.toys:Bowl", "")
    )
    path = tmp_path / "toy.toml"
    path.write_text(
        'title = "Café"\n[deck]\nsize = 9\n[deck.cards]\na = [0, 9]\n"St. B" = [0, 9]\n'
        'c = { count = [0, 9], price = 2.5 }\n[objective]\nname = "bowl"\n',
        encoding="utf-8",
    )
    return path
