"""The reports of `deckopt goldfish` and `deckopt keep`."""

from itertools import groupby
from typing import Any

import numpy as np

from deckopt.decklists.goldfish import Goldfish
from deckopt.decklists.keep import Verdict
from deckopt.decklists.playing import Totals, Understanding
from deckopt.document import Answer, Bars, Block, Column, Document, Table
from deckopt.objectives.real.whole.learning import Policy
from deckopt.objectives.real.whole.objective import KillTurn, WholeGames
from deckopt.report.formatting import Z_95, counted

_MUCH = 0.25  # Of the spells. Beyond it, what is missing may well be the deck's plan.
_ENOUGH_TO_LEARN = 5000  # Games.
_ALL_BUT = 0.9995  # The plot ends once this share of games is done.


def goldfish_report(found: Goldfish) -> Document:
    objective, totals, read = found.objective, found.totals, found.understanding
    by_turn = (np.cumsum(totals.by_turn[1 : objective.turns + 1]) / totals.games).tolist()
    done = "Won" if objective.want is None else "Goal met"
    shown = next((n for n, chance in enumerate(by_turn, 1) if chance > _ALL_BUT), len(by_turn))
    labels = [f"Turn {turn}" for turn in range(1, shown + 1)]
    cautions = _cautions(found, by_turn[-1])
    blocks: list[Block] = [
        Answer(*_headline(objective, totals, by_turn), _understood(read), *cautions),
        Bars(
            f"{done} by each turn",
            labels,
            {done: by_turn[:shown]},
            ".1%",
            in_terminal=True,
            value_axis="Share of games",
        ),
        *([_keep_table(found.policy)] if found.policy else []),
        *_left_out(read),
        f"{_conditions(objective, found.policy is not None)} {totals.games:,} games, "
        f"{totals.mulligans / totals.games:.0%} with a mulligan. "
        "The margin covers the sampling alone. --replay 0 shows a game.",
    ]
    data = {
        "by_turn": by_turn,
        "mean_turn": totals.mean,
        "se": totals.se,
        "want": objective.want,
        "cautions": cautions,
        "mulligan_rate": totals.mulligans / totals.games,
        "looped": totals.looped / totals.games,
        "keeps": _keep_data(found.policy) if found.policy else None,
        **_common(read, totals, found.seed),
    }
    sheet = Table("By turn", [Column("turn"), Column("chance")], list(enumerate(by_turn, 1)))
    return Document(found.title, blocks, {"format": 1, **data}, sheet)


def keep_report(found: Verdict) -> Document:
    choice, objective, read = found.choice, found.objective, found.understanding
    is_turn, margin = isinstance(objective, KillTurn), Z_95 * found.se
    verdict = "Keep" if found.gain >= 0 else "Mulligan"
    bottom = f", and put {_listed(choice.bottom, ' and ')} on the bottom" * bool(choice.bottom)
    amount = f"{abs(found.gain):.2f} ± {margin:.2f}"
    by = f"{amount} turns sooner" if is_turn else f"{amount} more mana"
    is_close = abs(found.gain) <= margin
    close = "It is too close to be sure, so either will do." * is_close
    cautions = [*_loops(choice.kept), *_unread_plan(read, "this advice may be wrong")]
    if is_turn and min(choice.kept.mean, choice.mulligan.mean) > objective.turns + 0.5:
        cautions.append(f"Few games are done by turn {objective.turns}. Give more --turns.")
    score = _score_name(found)
    rows = [
        (f"Keep {found.cards_kept}", choice.kept.mean, Z_95 * choice.kept.se),
        ("Mulligan", choice.mulligan.mean, Z_95 * choice.mulligan.se),
    ]
    table = Table("", [Column("Choice"), Column(score, ".2f"), Column("±", ".2f")], rows)
    slow = "This deck does not race, so a hand is judged by the mana that it spends. "
    blocks: list[Block] = [
        Answer(
            f"{verdict} this hand{bottom * (found.gain >= 0)}: {_outcome(objective)} {by}.",
            close,
            f"Hand: {_listed(found.hand)}."
            + f" If you keep it{bottom.replace(', and', ',')}." * (found.gain < 0 and bool(bottom)),
            *cautions,
        ),
        table,
        _understood(read),
        *_left_out(read, only=found.hand),
        f"{slow * found.is_slow}{_conditions(objective, True)} {choice.kept.games:,} games each. "
        "With no opponent, removal and counterspells are worth "
        + ("nothing." if is_turn else "their mana."),
    ]
    data = {
        "keep": found.gain >= 0,
        "bottom": choice.bottom,
        "keep_score": choice.kept.mean,
        "mulligan_score": choice.mulligan.mean,
        "se": found.se,
        "close": is_close,
        "cautions": cautions,
        "objective": found.objective_name,
        "direction": objective.direction,
        **_common(read, choice.kept, found.seed),
    }
    return Document(found.title, blocks, {"format": 1, **data}, table)


def _common(read: Understanding, totals: Totals, seed: int) -> dict[str, Any]:
    left_out = {name: " ".join(sentences) for name, sentences in read.left_out.items()}
    return {"understood": read.share, "left_out": left_out, "games": totals.games, "seed": seed}


def _listed(counts: dict[str, int], joint: str = "; ") -> str:
    return joint.join(f"{count} {name}" if count > 1 else name for name, count in counts.items())


def _score_name(found: Verdict) -> str:
    if isinstance(found.objective, KillTurn):
        return "Mean kill turn" if found.objective.want is None else "Mean turn of the goal"
    return f"{found.objective_name.replace('-', ' ').capitalize()} in {found.objective.turns} turns"


def _outcome(objective: WholeGames) -> str:
    if not isinstance(objective, KillTurn):
        return "on average, that is worth"
    return f"on average, that {'wins' if objective.want is None else 'meets the goal'}"


def _understood(read: Understanding) -> str:
    if read.understood == read.spells:
        lands = counted(sum(read.copies[name] for name in read.left_out), "land")
        return f"All {read.spells} spells are understood" + (
            f", and all but {lands}." if read.left_out else ", and all the lands."
        )
    return (
        f"{read.understood} of the {read.spells} spells are understood ({read.share:.0%}). "
        "The others have their cost, their printed power and what could be read."
    )


def _loops(totals: Totals) -> list[str]:
    text = (
        f"In {totals.looped:,} of these games a turn was cut short, since the cards seem to have a "
        "loop. Whatever the loop would have gone on to do is not counted."
    )
    return [text] * bool(totals.looped)


def _unread_plan(read: Understanding, consequence: str) -> list[str]:
    text = f"The deck's plan is probably outside the model: with so much left out, {consequence}."
    return [text] * (read.share < 1 - _MUCH)


def _cautions(found: Goldfish, done: float) -> list[str]:
    read, turns, lines = found.understanding, found.objective.turns, _loops(found.totals)
    lines += _unread_plan(read, "the real deck may be far faster than these figures")
    if found.objective.want is None and read.idle > _MUCH * read.spells:
        lines.append(
            f"{read.idle} spells do nothing without an opponent. A deck that means to answer "
            "threats is outside the model: its kill turn says little about it."
        )
    elif found.objective.want is None and done < 0.5 and turns > 7 and len(lines) == 0:
        lines.append(
            f"Most games are not won by turn {turns}, so the deck's plan is probably outside "
            "the model. --want times any other goal."
        )
    return lines


def _headline(objective: KillTurn, totals: Totals, by_turn: list[float]) -> list[str]:
    verb = (
        "wins" if objective.want is None else f"meets the goal ({' '.join(objective.want.split())})"
    )
    if by_turn[-1] < 0.5:
        return [
            f"The deck {verb} by turn {objective.turns} in {by_turn[-1]:.1%} of games.",
            "Most take longer, so a mean turn would say little.",
        ]
    text = (
        f"The deck {verb} on turn {totals.mean:.2f} ± {max(Z_95 * totals.se, 0.01):.2f} on average"
    )
    half = next(turn for turn, chance in enumerate(by_turn, 1) if chance >= 0.5)
    text += f", and by turn {half} in {by_turn[half - 1]:.0%} of games"
    late = f"The {1 - by_turn[-1]:.1%} that take longer count as turn {objective.turns + 1}."
    return [f"{text}.", late * (by_turn[-1] < _ALL_BUT)]


def _conditions(objective: WholeGames, is_learnt: bool) -> str:
    learnt = "London mulligans" + " by learnt keeps" * is_learnt
    return objective.conditions.replace("London mulligans", learnt).replace(
        "Paris", "London" if is_learnt else "Paris"
    )


def _left_out(read: Understanding, only: dict[str, int] | None = None) -> list[Table]:
    names = [name for name in read.left_out if only is None or name in only]
    rows = [
        (read.copies[name], name, " ".join(read.left_out[name]).replace("~", "this card"))
        for name in sorted(names, key=lambda name: -read.copies[name])
    ]
    columns = [Column("Copies"), Column("Card"), Column("Not understood")]
    caption = "`deckopt cards show NAME` says how a card was read; --describe says what it does."
    return [Table("Left out", columns, rows, caption)] if rows else []


def _keep_data(policy: Policy) -> dict[str, Any]:
    opening, hands = policy.opening, []
    for number, attempt in enumerate(opening.attempts):
        for lands, bottoms in enumerate(opening.keeps[number].tolist()):
            if kept := [held for held, bottom in enumerate(bottoms) if bottom >= 0]:
                hand = {"mulligans": number, "cards": attempt.kept, "lands": lands}
                hands.append(hand | {"key_cards": kept[0], "lands_to_bottom": bottoms[-1]})
    return {"key_cards": policy.key_cards, "hands": hands}


def _keep_table(policy: Policy) -> Table:
    rows, last = [], len(policy.opening.attempts) - 1
    for number, group in groupby(_keep_data(policy)["hands"], lambda hand: hand["mulligans"]):
        hands = list(group)
        name = f"{hands[0]['cards']} cards" + ", again" * (number > 0 and hands[0]["cards"] == 7)
        rules = []
        # Land counts in a row that ask for the same key cards make one rule.
        runs = groupby(
            enumerate(hands), lambda pair: (pair[1]["key_cards"], pair[1]["lands"] - pair[0])
        )
        for (least, _), run in runs:
            lands = [hand["lands"] for _, hand in run]
            span = f"{lands[0]}–{lands[-1]} lands" if len(lands) > 1 else counted(lands[0], "land")
            rules.append(span + f" and {least}+ key cards" * bool(least))
        rows.append((name, "anything" if number == last else "; ".join(rules)))
    key = f"Key cards: {policy.key_cards}. " * bool(policy.key_cards)
    rough = f" It is rough, from only {policy.games:,} games." * (policy.games < _ENOUGH_TO_LEARN)
    caption = (
        f"{key}Count among all seven cards dealt. This is a rule of thumb.{rough} "
        "`deckopt keep` judges one hand closely."
    )
    return Table("Which hands to keep", [Column("Down to"), Column("Keep with")], rows, caption)
