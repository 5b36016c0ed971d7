"""The report of `deckopt odds`."""

from deckopt.decklists.odds import Odds
from deckopt.document import Answer, Block, Column, Document, Table

_STARTS = {"play": "on the play", "draw": "on the draw", "both": "on the play or the draw"}


def document(odds: Odds) -> Document:
    want, chance = odds.question.want, odds.chance
    headline = f"The chance of a hand with {' '.join(want.split())} is {_percent(chance)}."
    blocks: list[Block] = [
        Answer(headline),
        *odds.keeps,
        f"{_conditions(odds)} The chance is exact.",
    ]
    sheet = Table("Odds", (Column("Condition"), Column("Probability")), [(want, chance)])
    data = {"format": 1, "probability": chance, "size": sum(odds.decklist.main.values())}
    return Document(f"Odds: {odds.decklist.title}", blocks, data, sheet)


def _percent(chance: float) -> str:
    """Never rounds a small chance to none, or a large one to certainty."""
    if 0 < chance < 0.001:
        return f"1 in {1 / chance:,.0f}" if chance > 1e-12 else f"1 in {1 / chance:.2e}"
    return "over 99.99%" if 0.9999 < chance < 1 - 1e-13 else f"{chance:.2%}"


def _conditions(odds: Odds) -> str:
    combo, decklist = odds.question, odds.decklist
    text = f"A hand of {combo.hand} from {sum(decklist.main.values())} cards"
    if combo.turns:
        text += f", with the draws up to turn {combo.turns} {_STARTS[combo.start]}"
    text += "; no mulligans." if combo.mulligan == "none" else f"; {combo.mulligan} mulligans."
    if outside := sum(decklist.sideboard.values()) + sum(decklist.commanders.values()):
        text += f" Cards in the sideboard or the command zone ({outside}) are not drawn."
    return text
