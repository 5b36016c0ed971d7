import json

import pytest

from deckopt.cards.load import load_decklist
from tests.cards.samples import CARDS


@pytest.fixture(scope="session")
def cards_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("cards") / "cards.jsonl"
    path.write_text("\n".join(map(json.dumps, CARDS)))
    return path


@pytest.fixture
def saved(tmp_path):
    def save(content, name="deck.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved, cards_file):
    return lambda content: load_decklist(saved(content), cards_file)
