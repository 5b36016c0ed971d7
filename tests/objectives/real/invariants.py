"""Watches whole games as they run in plain Python, and fails if one breaks a rule.

It reads pickled cases, each an objective, a deck and some games, and prints what it checked.
"""

import json
import pickle
import sys
from collections import Counter
from copy import copy

from deckopt.cards.effects.symbols import COLOURS
from deckopt.sim.real.whole import actions, board, moves, payment, pilot, turn, zones
from deckopt.sim.real.whole.cards import NONE, UNKNOWN, Count, Zone
from deckopt.sim.real.whole.state import Event

ANY = "WUBRG"
# What each source makes, written here apart from the product. Tron is worked out below.
MAKES = {"Mountain": ["R"], "Forest": ["G"], "Shock land": ["RG"], "Elf": ["G"], "Petal": [ANY]}
MAKES |= {"Ring": ["C", "C"], "Lotus": [ANY] * 3, "Hub": [ANY + "C"], "Tomb": ["C", "C"]}
URZA = {"Mine": 2, "Plant": 2, "Tower": 3}
checked = Counter()


def can_match(sources, symbols):
    """Hall's condition: no set of colours is asked for more often than it is made."""
    kinds = {frozenset(symbol) for symbol in symbols if symbol}
    unions = {frozenset()}
    for kind in kinds:
        unions |= {kind | union for union in unions}
    return len(symbols) <= len(sources) and all(
        sum(bool(symbol) and set(symbol) <= union for symbol in symbols)
        <= sum(bool(set(source) & union) for source in sources)
        for union in unions
    )


def letters(bits):
    return "".join(colour for place, colour in enumerate(COLOURS) if bits >> place & 1)


class Referee:
    def __init__(self, objective, deck):
        self.objective, self.deck = objective, objective.with_commanders(deck)
        self.made, self.paid, self.is_twin, self.first_reveal = [], [], False, None

    def is_real(self, game):
        return not (game.is_imagined or self.is_twin)

    def permanents(self, game):
        board = (game.now.board[place] for place in range(game.now.places))
        return {
            place: (self.objective.table.sides[each.side].name, each.is_tapped)
            for place, each in enumerate(board)
            if each.side != NONE
        }

    def make_move(self, original, game, move):
        is_made = original(game, move)
        if self.is_real(game):
            now = game.now
            found = Counter(now.cards[at] for at in range(now.starts[Zone.PLAY]))
            found += Counter({kind: now.unseen[kind] for kind in range(game.kinds)})
            found += Counter(now.board[p].kind for p in range(now.places) if now.board[p].side >= 0)
            assert (is_made, found[UNKNOWN], zones.size(now, Zone.STACK)) == (True, 0, 0)
            assert [found[kind] for kind in range(len(self.deck))] == self.deck.tolist()
            left = sum(not game.is_taken[slot] for slot in range(game.shuffle.size))
            assert left == now.library == sum(now.unseen[kind] for kind in range(game.kinds))
            checked["moves"] += 1
        return is_made

    def pool(self, original, game, colours, only):
        self.made += [letters(colours)] * self.is_real(game)
        original(game, colours, only)

    def settle(self, original, game, spell):
        """All that the turn has paid so far must come from what it has tapped or used up."""
        if not self.is_real(game):
            return original(game, spell)
        frame, row = game.frame, game.rows[game.frame.row]
        before, exiled = self.permanents(game), zones.size(game.now, Zone.EXILE)
        names = [name for name, _ in before.values()]
        generic = row.generic + frame.x * row.xs
        if spell != NONE and self.objective.table.sides[spell].name == "Enforcer":
            generic -= sum(name in ("Map", "Star", "Petal", "Ring", "Enforcer") for name in names)
        self.paid += [letters(row.symbols[n]) for n in range(row.coloured)] + [""] * generic
        assert original(game, spell)
        after = self.permanents(game)
        for place, (name, was_tapped) in before.items():
            if after.get(place) != (name, was_tapped):
                assert not was_tapped
                if name in URZA:
                    self.made += ["C"] * (URZA[name] if URZA.keys() <= {*names} else 1)
                else:
                    colours = game.sides[game.now.board[place].usual_side].colours
                    self.made += MAKES.get(name) or [letters(colours)]  # Or else by convoke.
        self.made += [""] * (zones.size(game.now, Zone.EXILE) - exiled)  # By delve.
        assert can_match(self.made, self.paid), (self.made, self.paid)
        checked["payments"] += 1
        return True

    def begin_turn(self, original, game, draws):
        self.made, self.paid = [], []
        original(game, draws)

    def take_top(self, original, game):
        is_unseen = not (game.is_imagined or zones.size(game.now, Zone.TOP))
        if is_unseen and self.first_reveal is None:
            self.first_reveal = game.log_length
        return original(game)

    def may_go_on(self, original, game, spare):
        """The quick look may end a line of play only where no move is left."""
        if original(game, spare):
            return True
        moves.list_moves(twin := copy(game))
        assert twin.move_count == 0
        checked["lines ended"] += 1
        return False

    def mana_made(self, original, game, number, place):
        made = original(game, number, place)
        assert made == board._varying_mana(game, game.rows[number], place)
        return made

    def play_turn(self, original, game):
        """A twin with its unseen cards in another order must play alike until it sees one."""
        twin, logs = copy(game), []
        twin.shuffle.random ^= 0x5DEECE66D
        order, unseen = twin.shuffle.order, range(twin.shuffle.settled, twin.shuffle.size)
        for depth, slot in zip(unseen, [order[at] for at in reversed(unseen)], strict=True):
            order[depth] = slot
        for each in (twin, game):
            self.is_twin, self.first_reveal, start = each is twin, None, each.log_length
            original(each)
            logs.append([tuple(each.log[at]) for at in range(start, each.log_length)])
            logs.append(logs[-1][: self.first_reveal and self.first_reveal - start])
        assert logs[1] == logs[3], game.now.counts[Count.TURN]
        checked["blind choices"] += sum(event[0] == Event.PLAYED for event in logs[1])
        checked["turns that the order changed"] += logs[0] != logs[2]


def main():
    watched = [(turn, "make_move"), (turn, "begin_turn"), (actions, "pool"), (payment, "settle")]
    watched += [(zones, "take_top"), (pilot, "play_turn"), (pilot, "may_go_on")]
    for module, name in [*watched, (board, "mana_made")]:

        def watch(*arguments, name=name, original=getattr(module, name)):  # noqa: B008
            return getattr(referee, name)(original, *arguments)

        setattr(module, name, watch)
    replays = []
    for objective, deck, games in pickle.load(sys.stdin.buffer):
        referee = Referee(objective, deck)
        replays += [objective.replay(deck, 0, game) for game in games]
    print(json.dumps({"checked": checked, "replays": replays}))


if __name__ == "__main__":
    main()
