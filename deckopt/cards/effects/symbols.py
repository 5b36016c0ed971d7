"""Mana symbols, as sets of colours."""

import re
from functools import lru_cache
from itertools import product

COLOURS = "WUBRGC"  # Colourless counts as a colour: only colourless mana pays {C}.
ANY_COLOUR = "WUBRG"
GENERIC: frozenset[str] = frozenset()
MOST_MANA = 99  # In one symbol.

Symbol = frozenset[str]  # In a cost, the colours that pay it; in mana made, those it can be.
Mana = tuple[Symbol, ...]  # One symbol for each mana.


@lru_cache(4096)
def read_cost(text: str) -> tuple[Mana, ...]:
    """The modes of paying a cost, cheapest first. X is 1, and life pays a Phyrexian symbol."""
    choices = [_payment_modes(symbol) for symbol in _split(text)]
    if sum(len(modes) > 1 for modes in choices) > 6:
        raise ValueError(f'"{text}" has more than six symbols like {{2/W}}.')
    costs = {tuple(sorted(sum(parts, ()), key=_narrowest)) for parts in product(*choices)}
    return tuple(sorted(costs, key=lambda cost: (len(cost), list(map(_narrowest, cost)))))


@lru_cache(4096)
def read_costs(texts: tuple[str, ...]) -> tuple[Mana, ...]:
    """The modes of paying any one of several costs, cheapest first."""
    return tuple(sorted((mode for text in texts for mode in read_cost(text)), key=len))


@lru_cache(4096)
def mana_value(text: str) -> int:
    """The mana value of a cost, with X as 1."""
    return sum(
        1 if symbol.endswith("/P") else max(map(len, _payment_modes(symbol)))
        for symbol in _split(text)
    )


@lru_cache(4096)
def read_mana(text: str) -> Mana:
    """The mana that a source makes. {W/U} is one mana of either colour."""
    made: Mana = ()
    for symbol in _split(text):
        made += _plain(symbol.replace("ANY", "/".join(ANY_COLOUR)))
    return made


def colour_bits(colours: Symbol | str) -> int:
    """A bit for each, in the order of `COLOURS`."""
    return sum(1 << COLOURS.index(colour) for colour in colours)


def coloured_symbols(cost: Mana) -> tuple[int, ...]:
    """Each as its `colour_bits`."""
    return tuple(colour_bits(symbol) for symbol in cost if symbol)


def write(mana: Mana) -> str:
    generic = mana.count(GENERIC)
    coloured = ["/".join(sorted(symbol, key=COLOURS.index)) for symbol in mana if symbol]
    return "".join(f"{{{symbol}}}" for symbol in [generic] * bool(generic) + coloured)


def _split(text: str) -> list[str]:
    """The symbols of "{1}{W}", or of "1W" as people type it."""
    pattern = r"\s*(?:\{([^{}]+)\}|(\d+|[A-Z]))\s*"
    if len(text) > 200 or re.sub(pattern, "", text.upper()):
        raise ValueError(f'"{text[:200]}" is not mana. Write symbols such as "{{1}}{{W/U}}".')
    return [braced or bare for braced, bare in re.findall(pattern, text.upper())]


def _payment_modes(symbol: str) -> list[Mana]:
    if symbol in ("X", "Y", "Z", "S"):
        return [(GENERIC,)]
    if re.fullmatch(rf"([{COLOURS}]/)+P", symbol):
        return [()]
    if re.fullmatch(rf"2/[{COLOURS}]", symbol):
        return [_plain(part) for part in symbol.split("/")]
    return [_plain(symbol)]


def _plain(symbol: str) -> Mana:
    if symbol.isdecimal() and int(symbol) <= MOST_MANA:
        return (GENERIC,) * int(symbol)
    if re.fullmatch(rf"[{COLOURS}](/[{COLOURS}])*", symbol):
        return (frozenset(symbol.split("/")),)
    raise ValueError(f"{{{symbol}}} is not a mana symbol. Blue is {{U}} and colourless is {{C}}.")


def _narrowest(symbol: Symbol) -> tuple[int, list[int]]:
    return len(symbol) or len(COLOURS) + 1, sorted(map(COLOURS.index, symbol))
