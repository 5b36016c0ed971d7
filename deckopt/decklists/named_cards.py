"""Cards as the options of a command name them: a hand, swaps, and turns to judge them on."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from deckopt import limits
from deckopt.cards.real_deck import RealDeck
from deckopt.errors import InputError

_ENTRY = re.compile(r"(?:(\d{1,3})\s*x?\s+)?(.*?)(?:\s+x(\d{1,3}))?", re.IGNORECASE)


def read_cards(
    text: str, is_card: Callable[[str], object], full_name: Callable[[str], str]
) -> Counter[str]:
    """Names may hold commas, so commas part the cards only where the whole is no card's name."""
    cards: Counter[str] = Counter()
    for part in filter(None, map(str.strip, re.split(r"[;\n]|\s\+\s", text))):
        pieces = part.split(",")
        while pieces:
            runs = (",".join(pieces[:end]).strip() for end in range(len(pieces), 0, -1))
            entries = [match for run in runs if (match := _ENTRY.fullmatch(run))]
            entry = next((each for each in entries if is_card(each[2])), entries[-1])
            cards[full_name(entry[2])] += int(entry[1] or entry[3] or 1)
            pieces = pieces[entry[0].count(",") + 1 :]
    return cards


def swapped(real: RealDeck, ins: Sequence[str], outs: Sequence[str]) -> RealDeck:
    """The list after `--in` and `--out`."""
    going = read_cards("; ".join(outs), real.known, lambda name: real.listed(name, "--out"))
    # A new card is not known yet, so a comma parts two only where a count follows it.
    text = re.sub(r",\s*(?=\d{1,3}\s*x?\s)", ";", "; ".join(ins))
    coming = read_cards(text, bool, lambda name: real.look_up([name])[0])
    for name, count in going.items():
        if count > (has := real.counts.get(name, 0)):
            raise InputError(f'--out has {count} of "{name}", but the main deck has {has}.')
    for name in coming:
        real.check_colours(name)
    other = real.with_counts(Counter(real.counts) + coming - going, "With the swaps")
    for name in coming:
        if other.counts.get(name, 0) > (
            most := real.copy_limit(name) + real.list.sideboard.get(name, 0)
        ):
            real.notes.append(
                f"--in makes {other.counts[name]} {name}, but the rules allow {most}."
            )
    if other.size != real.size:
        real.notes.append(f"The swaps take the deck from {real.size} cards to {other.size}.")
    return other


def overrule(lists: Sequence[RealDeck], turns: Sequence[str], ignored: Sequence[str]) -> None:
    """Apply `--turn` and `--ignore` to each list that has the spell."""
    overrides: list[tuple[str, str, dict[str, object]]] = []
    for text in turns:
        name, _, turn = text.rpartition("=")
        if not (name and turn.strip().isdecimal() and 1 <= int(turn) <= limits.TURNS):
            raise InputError(
                f'--turn is "{text}". Give a spell and a turn from 1 to {limits.TURNS}, '
                'as in "Karn Liberated=3".'
            )
        overrides.append(("--turn", name.strip(), {"turn": int(turn)}))
    overrides += [("--ignore", name, {"counted": False}) for name in ignored]
    for option, name, properties in overrides:
        for real in [real for real in lists if real.known(name)] or lists[:1]:
            full = real.listed(name, option)
            if real.is_land(full):
                raise InputError(f'{option}: "{full}" is a land. Name a spell.')
            real.overrule(full, **properties)
