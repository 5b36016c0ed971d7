"""The sentence with which the report of a run opens."""

from collections.abc import Sequence

from deckopt.report.formatting import counted, listed
from deckopt.report.views import goal, ranking, sweep
from deckopt.report.views.deck_columns import Deck, kinds_of, spelled
from deckopt.report.views.scores import score_of, shared
from deckopt.results import Advice, Ranking

_MOST_KINDS = 10  # That a sentence can hold beside its score.
_MOST_RANGES = 4
_MOST_CHANGES = 4


def of_point(point: Ranking) -> str:
    best, score = point.ranking[0], ranking.score_in(point)
    deck, does = _named(best.deck, "deck 1 below"), score.does(best.score, best.high - best.score)
    if best.meets in ("no", "unsure"):
        return f"No deck here is known to meet the requirements, not even {deck}, which {does}."
    if point.goal.pareto and len(front := goal.measured_front(point)) > 1:
        metrics = [
            f"{ranking.metric_title(name)} goes from {first:.4g} to {last:.4g}"
            for name in point.goal.pareto
            if (first := front[0].metrics.get(name)) is not None
            and (last := front[-1].metrics.get(name)) is not None
        ]
        ends = f"{score.short(front[0].score)} to {score.short(front[-1].score)}"
        return (
            f"No deck is best in everything: from deck {front[0].rank} to deck {front[-1].rank}, "
            f"{listed([f'{score.word} goes from {ends}', *metrics])}."
        )
    if len(point.ranking) == 1 and (point.has_one_deck or not point.searched):
        return f"{_named(best.deck, 'This deck', 'A deck of ')} {does}."
    return f"{_leader(point)} is {deck}, which {does}."


def _leader(point: Ranking) -> str:
    """It claims no more than the ranking shows."""
    is_tied = any(deck.verdict == "tied" and deck.legal for deck in point.ranking)
    is_tied = is_tied or (not point.searched and point.ranking[1].verdict == "tied")
    scope = " that meets the requirements" * bool(point.goal.require)
    if is_tied:
        return f"The {'likeliest' if point.is_sampled else 'joint'} best deck{scope}"
    if not point.searched:
        return f"The best given deck{scope}"
    return f"The best deck{' found' * (point.claim != 'global' or point.is_sampled)}{scope}"


def _named(deck: Deck, otherwise: str, before: str = "") -> str:
    return before + spelled(deck) if sum(map(bool, deck.values())) <= _MOST_KINDS else otherwise


def of_sweep(points: Sequence[Ranking]) -> str:
    best = [point.ranking[0] for point in points]
    over = f"Over the sweep of {listed(list(sweep.short_keys(points).values()) or ['settings'])}"
    scores = ""
    if score := shared(score_of(point.objective) for point in points):
        margin = max(deck.high - deck.score for deck in best)
        low, high = (score.short(pick(d.score for d in best), margin) for pick in (min, max))
        scores = f"{score.word} " + (f"is {low}" if low == high else f"runs from {low} to {high}")
    if all(len(point.ranking) == 1 and not point.searched for point in points) and scores:
        return f"{over}, this deck's {scores}."
    is_sure = all(p.claim == "global" and not p.is_sampled for p in points if p.searched)
    subject = f"{over}, the best deck{' found' * (not is_sure)}"
    scores = scores and f", and its {scores}"
    counts = {
        kind: [deck.deck.get(kind, 0) for deck in best] for kind in kinds_of([d.deck for d in best])
    }
    ranges = [f"{kind} {min(n)} to {max(n)}" for kind, n in counts.items() if min(n) < max(n)]
    if not ranges:
        return f"{subject} is always {_named(best[0].deck, 'the same')}{scores}."
    if len(ranges) > _MOST_RANGES:
        ranges[_MOST_RANGES - 1 :] = [f"{len(ranges) - _MOST_RANGES + 1} more counts"]
    return f"{subject} changes ({listed(ranges)}){scores}."


def _steps(cut: Deck, add: Deck) -> str:
    is_short = len(cut) + len(add) <= _MOST_CHANGES
    if not is_short and sum(cut.values()) == sum(add.values()):
        return f"Swap {counted(sum(add.values()), 'card')}, as below"
    steps = []
    for verb, cards in (("cut", cut), ("add", add)):
        if names := [f"{count} {name}" for name, count in cards.items()]:
            named = listed(names) if is_short else counted(sum(cards.values()), "card")
            steps.append(f"{verb} {named}")
    text = ", then ".join(steps) + ", as below" * (not is_short)
    return text[0].upper() + text[1:]


def of_advice(point: Ranking, advice: Advice) -> str:
    """For a tuned decklist. The advice's own text has the details."""
    if not advice.changes:  # With a gain, the swaps were all of like for like, and taken back.
        return "Keep your list as it is." if advice.gain else advice.text.splitlines()[-1]
    add = {name: change for name, change in advice.changes.items() if change > 0}
    cut = {name: -change for name, change in advice.changes.items() if change < 0}
    text = _steps(cut, add)
    if not any(deck.baseline for deck in point.ranking):
        return f"{text}."
    score = score_of(point.objective)
    gain = score.scale * abs(advice.gain)
    digits = ".1f" if gain >= 1 else ".2g"
    return (
        f"{text}: that {'raises' if advice.gain >= 0 else 'lowers'} your {score.word} by "
        f"{gain:{digits}}{' percentage points' * score.is_percent}."
    )
