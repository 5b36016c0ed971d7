"""Writes the effects of a study's cards into the table that the game plays from."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from deckopt.cards.card import BASIC_TYPES
from deckopt.cards.effects import vocabulary
from deckopt.cards.effects.symbols import Mana, colour_bits, read_mana
from deckopt.cards.effects.vocabulary import THIS, Effect, Side, Step
from deckopt.errors import InputError
from deckopt.objectives.real.whole import prospects, sides
from deckopt.objectives.real.whole.sides import Casting, Price, step
from deckopt.sim.jit.structs import Code
from deckopt.sim.real import matching
from deckopt.sim.real.whole import cards
from deckopt.sim.real.whole.cards import (
    NONE,
    UNKNOWN,
    Action,
    Count,
    Keyword,
    Span,
    Subject,
    When,
    Zone,
)
from deckopt.sim.real.whole.state import Game, Goal

Worth = Callable[[int, Casting], float]  # Of casting a kind in some way.

_STATIC = {
    "pump": When.PUMPS,
    "base": When.PUMPS,
    "discount": When.DISCOUNTS,
    "lands": When.MORE_LANDS,
    "grant": When.MORE_MANA,
    "add": When.MORE_MANA,
}
_SUBJECTS = {THIS: Subject.THIS, vocabulary.IT: Subject.IT, vocabulary.HOST: Subject.HOST}
_TO_KEEP = ("hand", "play", "playable", "playable next", "aside")


def code(codes: type[Code], name: str) -> int:
    return codes[name.upper().replace(" ", "_")]


def rows_in(game: Game, rows: Span) -> list[cards.Row]:
    return [game.rows[number] for number in range(*rows)]


def steps_in(game: Game, steps: Span) -> list[cards.Step]:
    return [game.steps[number] for number in range(*steps)]


class CardTable:
    """`sides` and `kind_of` are by the game's number of each side; None marks an unused one."""

    def __init__(self, game: Game, faces: Sequence[Sequence[Side]], worth: Worth) -> None:
        """`faces` has those of each kind. The game has its goal and its numbers of kinds set."""
        self.game, self._worth = game, worth
        self.sides: list[Side | None] = [each[0] for each in faces]
        self.sides += [None] * (UNKNOWN + 1 - len(faces))
        self.kind_of = [*range(len(faces)), *[NONE] * (UNKNOWN + 1 - len(faces))]
        self.castings: dict[int, Casting] = {}  # By row.
        self._words: dict[int, frozenset[str]] = {}
        self._used = dict.fromkeys(("rows", "steps", "tests"), 0)
        self._phrases = {("card", ""): cards.ANY_CARD}
        # The rows of a card lie together, so those of its tokens and delays must wait.
        self._waiting: deque[Callable[[], object]] = deque()
        self.playable: list[list[int]] = []  # The sides of each kind.
        for kind, (_, *backs) in enumerate(faces):
            self.playable.append([kind, *(self._new_side(back, kind) for back in backs)])
            first = self._used["rows"]
            for number in self.playable[kind]:
                self._add_side(number, is_playable=True)
            game.cards[kind].rows = first, self._used["rows"]
        while self._waiting:
            self._waiting.popleft()()
        self._fill_phrases()

    @property
    def steps(self) -> list[cards.Step]:
        return steps_in(self.game, (0, self._used["steps"]))

    @property
    def tests(self) -> list[cards.Test]:
        return [self.game.tests[number] for number in range(self._used["tests"])]

    def words(self, number: int) -> frozenset[str]:
        side = self.sides[number]
        if side and number not in self._words:
            self._words[number] = sides.words_of(side, self.kind_of[number] == NONE)
        return self._words.get(number, frozenset())

    def fitting(self, phrase: str, asker: str = "") -> list[int]:
        return [
            number
            for number, side in enumerate(self.sides)
            if side and sides.fits(phrase, side, self.words(number), asker)
        ]

    def _next(self, table: str) -> int:
        if self._used[table] == getattr(cards, table.upper()):
            raise InputError("The cards have too many effects between them. Leave some cards out.")
        self._used[table] += 1
        return self._used[table] - 1

    def _new_side(self, side: Side, kind: int) -> int:
        if len(self.sides) == cards.SIDES:
            raise InputError("The cards have too many tokens and faces. Leave some cards out.")
        self.sides.append(side)
        self.kind_of.append(kind)
        return len(self.sides) - 1

    def _add_side(self, number: int, is_playable: bool = False) -> None:
        side, facts, types = self._side(number), self.game.sides[number], self.words(number)
        for name in ("land", "creature", "artifact", "legendary", "aura", "permanent"):
            setattr(facts, f"is_{name}", name in types)
        # A description that leaves these out must not make the permanent die of it.
        facts.is_aura &= any(part.action == "attach" for row in side.effects for part in row.do)
        has_charge = any(part.action == "charge" for row in side.effects for part in row.do)
        facts.has_loyalty = "planeswalker" in types and has_charge
        facts.toughness = cards.ALL if side.toughness is None else side.toughness
        facts.card_types = sum(1 << n for n, name in enumerate(sides.CARD_TYPES) if name in types)
        facts.land_types = sum(
            1 << n for n, name in enumerate(BASIC_TYPES) if name.lower() in types
        )
        facts.colours, facts.power = colour_bits(sides.colours_of(side)), side.power
        facts.mana_value, facts.keywords = sides.mana_value_of(side), _keywords(side.keywords)
        facts.fetch, first = NONE, self._used["rows"]
        if is_playable:
            self._add_ways_to_play(side, number)
        abilities = sides.mana_abilities(side)
        for price, effect in abilities:
            self._add_row(number, effect, When.MANA).price = price
        if len(abilities) == 1 and abilities[0][0] == 1:
            row = self.game.rows[self._used["rows"] - 1]
            made = self.game.steps[row.steps[0]]
            is_simple = 0 < made.mana <= 255 and made.amount.plus == 1 and not made.only
            facts.simple_mana = made.mana * (is_simple and not row.is_conditional)
        for effect in sides.effects_of(side):
            self._add_effect(number, effect)
        facts.rows = first, self._used["rows"]

    def _add_ways_to_play(self, side: Side, number: int) -> None:
        kind = self.kind_of[number]
        if "land" in self.words(number):
            enters = Effect(do=[step("move", what=THIS, to="play")])
            self._add_row(number, enters, When.LAND, Zone.HAND)
        is_held = "reactive" in side.keywords and self.game.goal == Goal.KILL
        for casting in () if is_held or "land" in self.words(number) else sides.castings(side):
            gains = prospects.of_card(side) + prospects.of_steps(casting.steps) * 0.01
            is_idle = casting.is_alternative and casting.price.costs and casting.zone == "hand"
            if self.game.goal == Goal.SPEND and is_idle and not gains.brings_resources:
                continue  # It would give up a card to spend less mana.
            is_commander = kind >= self.game.kinds and casting.zone == "hand"
            for zone in [casting.zone, *["aside"] * is_commander]:
                row = self._add_casting(number, casting, When.SPELL, code(Zone, zone))
                row.is_plain = not gains.brings_resources
                row.goes_early = _goes_early(side, gains)

    def _add_casting(self, number: int, casting: Casting, when: int, zone: int) -> cards.Row:
        done = step("move", what=THIS, to="graveyard").model_copy(update={"source": "stack"})
        effect = Effect.model_construct(do=[*casting.steps, done])
        effect = effect.model_copy(update={"condition": casting.condition})
        self.castings[self._used["rows"]] = casting
        row = self._add_row(number, effect, when, zone, casting.price)
        row.is_spell, row.is_kicked = True, casting.is_kicked
        row.value = self._worth(self.kind_of[number], casting)
        return row

    def _add_effect(self, number: int, effect: Effect) -> None:
        if effect.when == "static":
            for part in effect.do:
                tests = " and ".join(filter(None, [effect.condition, part.condition]))
                alone = effect.model_copy(update={"do": [part], "condition": tests})
                when = _STATIC.get(part.action, When.AS_ENTERS)
                zone = Zone.STACK if sides.is_own_discount(part) else Zone.PLAY
                self._add_row(number, alone, when, zone)
        elif self._is_played(effect):
            place = code(When, effect.when), code(Zone, effect.source or "play")
            for price in sides.prices(effect.pay, effect.costs):
                self._note_ability(number, effect, self._add_row(number, effect, *place, price))

    def _is_played(self, effect: Effect) -> bool:
        """Whether it is an ability of its own."""
        is_own = effect.when not in sides.OF_CASTING and not sides.is_mana_ability(effect)
        return is_own and bool(effect.costs or effect.do)

    def _note_ability(self, number: int, effect: Effect, row: cards.Row) -> None:
        gains, facts = prospects.of_steps(effect.do), self.game.sides[number]
        row.goes_early = gains.cards > 0 or any(part.what == "land" for part in effect.costs)
        if effect.do and all(part.source == "library" or part.what == "it" for part in effect.do):
            row.finds = self.game.steps[row.steps[0]].phrase
        is_fetch = facts.is_land and row.when == When.ACTIVATED and row.zone == Zone.PLAY
        if (
            is_fetch
            and row.finds != NONE
            and not (effect.pay or sides.mana_abilities(self._side(number)))
        ):
            facts.fetch = self._used["rows"] - 1
        is_of_combat = effect.when in ("attacks", "hits", "attack")
        self.game.minds_combat |= is_of_combat and gains.brings_resources

    def _side(self, number: int) -> Side:
        side = self.sides[number]
        assert side
        return side

    def _add_row(
        self,
        number: int,
        effect: Effect,
        when: int,
        zone: int = Zone.PLAY,
        price: Price | None = None,
    ) -> cards.Row:
        price = price or Price(costs=tuple(effect.costs))
        row, facts = self.game.rows[self._next("rows")], self.game.sides[number]
        row.when, row.side, row.kind, row.zone = when, number, self.kind_of[number], zone
        row.is_own = When.CAST <= when <= When.SACRIFICED and not effect.of
        row.of, row.finds = self._phrase(effect.of, number) if effect.of else NONE, NONE
        row.tests, row.once, row.taps = (
            self._tests(effect.condition, number),
            effect.once,
            effect.tap,
        )
        row.uses_itself = effect.tap or sides.spends_itself(effect)
        row.is_conditional = bool(effect.condition) or any(
            part.condition or vocabulary.read_amount(part.amount).times for part in effect.do
        )
        self._set_cost(row, price)
        row.costs = self._steps(price.costs, number)
        row.steps = self._steps(effect.do, number)
        if row.is_own:
            facts.own_whens |= 1 << when
        elif zone == Zone.PLAY:
            facts.whens |= 1 << when
        elif zone == Zone.GRAVEYARD and when > When.LATER and row.kind != NONE:
            self.game.cards[row.kind].whens |= 1 << when
        return row

    def _set_cost(self, row: cards.Row, price: Price) -> None:
        symbols = sorted(
            (colour_bits(symbol) for symbol in price.mana if symbol), key=int.bit_count
        )
        if len(symbols) > cards.SYMBOLS:
            raise InputError(f"A cost may have at most {cards.SYMBOLS} coloured symbols.")
        row.generic, row.xs, row.coloured = len(price.mana) - len(symbols), price.xs, len(symbols)
        row.due = matching.due_for(tuple(symbols))
        for place, symbol in enumerate(symbols):
            row.symbols[place] = symbol

    def _steps(self, steps: Sequence[Step], number: int) -> Span:
        first = self._used["steps"]
        for part, is_written in _spelled_out(steps):
            self._add_step(part, number).keeps_count = is_written
        return first, self._used["steps"]

    def _add_step(self, part: Step, number: int) -> cards.Step:
        made = self.game.steps[self._next("steps")]
        made.action, made.keywords = code(Action, part.action), _keywords(part.keywords)
        amount = part.power if part.action in ("pump", "base") else part.amount
        self._set_amount(made.amount, vocabulary.read_amount(amount), number)
        made.subject = _SUBJECTS.get(part.what, Subject.EACH if part.each else Subject.ONE)
        if part.what not in _SUBJECTS:
            made.phrase = self._phrase(part.what, number)
        if part.action in ("charge", "become") and part.what == "card":
            made.subject = Subject.THIS
        if part.action == "move" and part.each:
            made.amount.times, made.amount.plus = 0, cards.ALL
        made.source, made.to = (code(Zone, z) if z else NONE for z in (part.source, part.to))
        is_all = made.amount.plus == cards.ALL
        picks_top = part.to == "top" and part.source != "hand" and not is_all
        made.takes_best = part.to in _TO_KEEP or part.source == "library" or picks_top
        made.takes_any = is_all and not part.may and part.to != "top"
        made.tapped, made.otherwise, made.may = part.tapped, part.otherwise, part.may
        made.mana = _packed(part.mana)
        made.only = self._phrase(part.only, number) if part.only else cards.ANY_CARD
        made.at, made.tests = (
            code(When, part.at) if part.at else NONE,
            self._tests(part.condition, number),
        )
        if part.card:
            kind = self.kind_of[number] if part.action == "become" else NONE
            made.side = self._side_number(part.card, kind)
        if part.action in ("later", "cast"):
            self._waiting.append(partial(self._add_waiting_row, made, part, number))
        return made

    def _side_number(self, side: Side, kind: int) -> int:
        for number in range(UNKNOWN + 1, len(self.sides)):
            if (self.sides[number], self.kind_of[number]) == (side, kind):
                return number
        self._waiting.append(partial(self._add_side, len(self.sides)))
        return self._new_side(side, kind)

    def _add_waiting_row(self, made: cards.Step, part: Step, number: int) -> None:
        made.row = self._used["rows"]
        if part.action == "later":
            row = self._add_row(number, Effect.model_construct(do=part.do), When.LATER, Zone.EXILE)
            row.cards = max(prospects.of_steps(part.do).cards, 0)
            return
        known = (n for n in self.castings if self.game.rows[n].when == When.LATER)
        made.row = next((n for n in known if self.game.rows[n].side == number), made.row)
        if made.row == self._used["rows"]:
            casting = next(sides.castings(self._side(number), is_free=True))
            self._add_casting(number, casting, When.LATER, Zone.EXILE)

    def _tests(self, condition: str, number: int) -> Span:
        first = self._used["tests"]
        for amount, least, most in vocabulary.read_tests(condition):
            test = self.game.tests[self._next("tests")]
            self._set_amount(test.amount, amount, number)
            test.least, test.most = (
                int(math.copysign(2**30, n)) if abs(n) == cards.ALL else n for n in (least, most)
            )
        return first, self._used["tests"]

    def _set_amount(self, target: cards.Amount, amount: vocabulary.Amount, number: int) -> None:
        target.times, target.plus = amount.times, amount.plus
        target.count = code(Count, amount.count) if amount.count else 0
        target.phrase = self._phrase(amount.phrase or "card", number)
        self.game.minds_combat |= amount.count in ("damage", "attackers")

    def _phrase(self, text: str, number: int) -> int:
        phrase = vocabulary.read_phrase(text)
        key = phrase, self._side(number).name * ("namesake" in phrase)
        if self._phrases.setdefault(key, len(self._phrases)) == cards.PHRASES:
            raise InputError("The cards ask about too many kinds of card. Leave some cards out.")
        return self._phrases[key]

    def _fill_phrases(self) -> None:
        for (text, asker), number in self._phrases.items():
            phrase, asked = self.game.phrases[number], text.split()
            for side in self.fitting(text, asker):
                phrase.fits[side] = True
                if side < self.game.kinds:
                    phrase.kinds[phrase.kind_count] = side
                    phrase.kind_count += 1
            phrase.other, phrase.attacking = "other" in asked, "attacking" in asked
            phrase.one_one, phrase.within_x = "1/1" in asked, "mv<=x" in asked
            phrase.equals_charge = "mv=charge" in asked
        self.game.phrases[cards.ANY_CARD].fits[UNKNOWN] = True


def _keywords(names: Sequence[str]) -> int:
    return sum({Keyword.__members__.get(name.upper().replace(" ", "_"), 0) for name in names})


def _packed(mana: str) -> int:
    special = {vocabulary.CHOSEN: cards.CHOSEN, vocabulary.REFLECTED: cards.REFLECTED}
    made: Mana = () if mana in special else read_mana(mana)[:7]
    units = [colour_bits(unit or "C") | matching.GENERIC for unit in made]
    return special.get(mana) or matching.pack(units)


def _goes_early(side: Side, gains: prospects.Gains) -> bool:
    has_landfall = any(row.when == "enters" and "land" in (row.of or "") for row in side.effects)
    return gains.cards > 0 or has_landfall


def _spelled_out(steps: Sequence[Step]) -> Iterator[tuple[Step, bool]]:
    """Each look ends with the cards put somewhere. The flag is false for steps that are added."""

    def from_seen(to: str, may: bool = False) -> tuple[Step, bool]:
        return step("move", amount="all", to=to, may=may, **{"from": "seen"}), False

    rest: str | None = None  # Where the cards that are still seen will go.
    for index, part in enumerate(steps):
        is_look = part.action in ("look", "mill", "scry", "surveil")
        yield part.model_copy(update={"action": "look"}) if is_look else part, True
        if part.action in ("scry", "surveil"):
            yield from_seen("bottom" if part.action == "scry" else "graveyard", may=True)
        if is_look:
            rest = "graveyard" if part.action == "mill" else "top"
        following = [later.source == "seen" for later in steps[index + 1 :]]
        if rest and (part.action in ("scry", "surveil") or not any(following)):
            yield from_seen(rest)
            rest = None
