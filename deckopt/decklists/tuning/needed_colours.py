"""Which colours a list of spells alone needs lands for, where its mana costs mislead."""

import re

from deckopt.cards.effects.symbols import mana_value
from deckopt.cards.effects.usual_costs import UsualCosts, is_spell
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.archetype import FILTER, PLAYSET, full_text, own_words
from deckopt.decklists.tuning.land_pool import legal_lands
from deckopt.decklists.tuning.staples.big_mana import LOTUS
from deckopt.decklists.tuning.wishes import Wishes

_FEW = 2  # Cards of a colour. A deck with more means to cast them.
_TOP_END = 6  # Mana. A cheaper card is meant to be cast.
_CHEAT = r"creature card(?s:.*)to the battlefield|copy of any creature card in a graveyard"
_OUTLET = r"[Dd]iscards? (a|two|three|your|their)\b|\b[Mm]ills?\b|Dredge|[Ss]urveil [2-9]"
_RETURNS = r"(?m)^[^{\n]*[Rr]eturn (this card|{name}) from your graveyard|^Dredge [4-9]"
_RITUAL = r"^(Instant|Sorcery)(?s:.*)Add |Sacrifice [^:]*: Add \w+ mana of any"
_ROCK = r"^Artifact\n\{T\}: Add one mana of any color\."
_RAINBOW = rf"^Creature(?s:.*): Add one mana of any color\.(?! Spend)|{FILTER}|{_ROCK}"


def settle_colours(real: RealDeck, wishes: Wishes) -> list[str]:
    """Changes what is counted of `real`, and says what the user should know of that."""
    _count_cycling(real)
    return _leave_out_splashes(real, _gets_lotus_field(real, wishes))


def _count_cycling(real: RealDeck) -> None:
    """A card that the deck only cycles or channels still needs the colours for that."""
    cards = {name: real.played(name) for name in real.counts}
    costs = UsualCosts(list(cards.values()), list(real.counts.values()))
    for name, card in cards.items():
        if is_spell(card) and costs.of(card).uncounted == "cycled":
            prices = [row.pay for row in card.effects if row.source == "hand" and row.costs]
            price = min(prices, key=mana_value)
            if re.search("[WUBRG]", price):
                real.overrule(name, usual_cost=price)


def _leave_out_splashes(real: RealDeck, has_lotus_field: bool) -> list[str]:
    """Count no colour whose cards the deck can all use without it. Says which cards."""
    left_out: list[str] = []
    for colour in () if real.is_singleton else sorted(real.spell_colours):
        needy = {name: n for name, n in real.counts.items() if real.played(name).needs(colour)}
        cast = {name: n for name, n in needy.items() if not _is_never_cast(real, name)}
        copies = sum(cast.values())
        is_slight = copies <= _FEW and all(_gets_into_play(real, name) for name in cast)
        is_revived = copies <= PLAYSET and all(_is_revived(real, name) for name in cast)
        is_made = copies <= PLAYSET + 1 and _saying(real, _RAINBOW, but=colour) >= 2 * PLAYSET
        is_late = copies <= _FEW or all(real.card(name).mana_value >= 5 for name in cast)
        is_made |= is_late and has_lotus_field
        is_made |= copies <= _FEW and _saying(real, _RITUAL, but=colour) >= 3 * PLAYSET
        if is_slight or is_revived or (is_made and colour != "C"):
            left_out += needy
    for name in left_out:
        real.overrule(name, counted=False)
    names = "; ".join(dict.fromkeys(left_out))
    return [f"Your other spells make these usable, so they get no lands: {names}."] * bool(names)


def _saying(real: RealDeck, pattern: str, but: str = "") -> int:
    """`but` is a colour whose cards do not count."""
    cards = {name: real.card(name) for name in real.counts}
    return sum(
        real.counts[name]
        for name, card in cards.items()
        if but not in card.colours and re.search(pattern, own_words(card))
    )


def _gets_lotus_field(real: RealDeck, wishes: Wishes) -> bool:
    """It makes three mana of any colour, though not early."""
    untappers = "Lands you control enter untapped|[Uu]ntap (up to two lands|target permanent)"
    tutors = "for a land card|Sacrifice any number of lands"
    is_suited = _saying(real, untappers) >= PLAYSET and _saying(real, tutors) >= 3
    is_unlimited = not (wishes.collection or wishes.is_priced)
    if not (is_suited and is_unlimited and real.format):
        return False
    return any(re.search(LOTUS, full_text(card)) for card in legal_lands(real, real.format))


def _is_never_cast(real: RealDeck, name: str) -> bool:
    """Such as Griselbrand beside Neoform, or Vengevine beside Faithless Looting."""
    card = real.card(name)
    if card.mana_value > _TOP_END:
        is_shown = "from your opening hand" in own_words(card)
        is_free = _saying(real, "cast spells from your hand without paying") >= PLAYSET
        return is_shown or is_free or _gets_into_play(real, name)
    returns = re.search(_RETURNS.replace("{name}", re.escape(name)), own_words(card))
    return bool(returns) and _saying(real, _OUTLET) >= PLAYSET


def _gets_into_play(real: RealDeck, name: str) -> bool:
    """By a tutor or Polymorph, as a land, or not at all since it cycles for free."""
    card = real.card(name)
    if real.played(name).is_land or re.search(r"\nCycling—", own_words(card)):
        return True
    kinds = "|".join(sorted(card.types & {"Creature", "Artifact"})).lower()
    tutor = rf"[Ss]earch your library[^.]* for an? ({kinds}) card[^.]* onto the battlefield"
    if card.mana_value >= _TOP_END:
        return bool(kinds) and _saying(real, f"{tutor}|{_CHEAT}") >= min(real.counts[name], 3)
    return bool(kinds) and _saying(real, tutor) >= 3


def _is_revived(real: RealDeck, name: str) -> bool:
    card = real.card(name)
    is_worth_it = "Creature" in card.types and card.mana_value >= _TOP_END - 1
    return is_worth_it and min(_saying(real, _CHEAT), _saying(real, _OUTLET)) >= 2 * PLAYSET
