"""The report of `explain`: what each swap costs, and how far each count can move."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from deckopt.document import Answer, Block, Cell, Column, Document, Dot, Intervals, Scatter, Table
from deckopt.report.formatting import counted, duration, listed, rounded, setting_cell
from deckopt.report.views import goal
from deckopt.report.views.deck_columns import WIDTH, Series, spelled, tabulate, width_of
from deckopt.report.views.scores import Score, score_of, scored_by
from deckopt.results import Explanation, Ridge, Swap, count_text

_LISTED_SWAPS, _CHARTED_SWAPS = 15, 20
_MOST_CHARTS = 12
_MOST_NAMED = 12  # Cards, in the sentence.
_IN_VIEW = 5  # Margins below the best. Counts that are further down would hide the plateau.
_OFFSETS = range(-3, 4)
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_PLURALS = {"land": "lands", "blank": "blanks"} | {
    f"{cost}-drop": f"{word}-drops" for cost, word in enumerate(_WORDS, 1)
}


def document(found: Explanation) -> Document:
    place = ", ".join(f"{key} = {setting_cell(v)}" for key, v in found.settings.items())
    deck = f"{f'At {place}, the' if place else 'The'} deck is {spelled(found.deck)}"
    blocks: list[Block] = [
        Answer(summary(found)),
        f"{deck}, which {_score(found).does(found.score)}.",
    ]
    if found.swaps:
        blocks += [_swap_table(found), _swap_chart(found)]
    if _varied(found):
        blocks += [_profile_table(found), *_profile_charts(found), _plateau(found)]
    blocks += [*found.notes, _method(found)]
    data = found.to_dict()
    return Document(
        f"Around the best deck: {found.title}", blocks, data, _sheet(found), found.command
    )


def summary(found: Explanation) -> str:
    return "\n".join(filter(None, [_better(found), _closest_swap(found), _ranges(found)]))


def _better(found: Explanation) -> str:
    if found.best_score == found.score:
        return ""
    score = f"{found.best_score:{_digits(found)}} for {_score(found).word}"
    return (
        f"A better deck turned up, at {score}: {spelled(found.best)}.\nMargins are from that one."
    )


def _closest_swap(found: Explanation) -> str:
    swaps = [swap for swap in found.swaps if swap.meets is not False]
    if not swaps:
        return "No single swap is legal."
    swap, sign = swaps[0], _sign(found)
    amount = f"{abs(swap.change):{_digits(found)}}"
    amount += f" ± {swap.high - swap.change:{_digits(found)}}" * _is_sampled(found)
    score = _score(found).word
    if swap.low <= 0 <= swap.high:
        others = sum(each.low <= 0 <= each.high for each in swaps) - 1
        verb = "may cost" if _is_sampled(found) else "costs"
        likewise = f", like {counted(others, 'other')}" * bool(others)
        return f"The swap {_swap_name(swap)} {verb} nothing in {score}{likewise}."
    if sign * swap.change > 0:
        return f"A swap improves the deck: {_swap_name(swap)} gains {amount} in {score}."
    return f"The cheapest swap is {_swap_name(swap)}, which costs {amount} in {score}."


def _ranges(found: Explanation) -> str:
    decks = f"{count_text(found.near_best, found.near_best_counting).capitalize()} decks are"
    if found.near_best == 1:
        decks = f"No other deck {'is' if found.near_best_counting == 'exact' else 'was found'}"
    start = f"{decks} within {_margin_text(found, found.margin)} of the best"
    cards = _varied(found)
    if found.near_best == 1 or not cards:
        return f"{start}."
    named, rest = cards, ""
    if len(cards) > _MOST_NAMED:  # Then only those that can move, the deck's own first.
        movable = [card for card in cards if len(found.close_counts[card]) > 1] or cards
        chosen = sorted(movable, key=lambda card: not found.best[card])[:_MOST_NAMED]
        named = [card for card in movable if card in chosen]
        rest = f" The table has {counted(len(movable) - len(named), 'more card')} that can move."
        rest = rest if len(movable) > len(named) else " No other card can move."
    parts = [f"{_counts_text(found.close_counts[c])} {_PLURALS.get(c, c)}" for c in named]
    comma = "; " if any("," in card for card in named) else ", "
    counts = "any " * (" to " in parts[0]) + listed(parts, comma=comma)
    return f"{start}: {counts}, if the other counts are chosen to suit.{rest}"


def _counts_text(counts: Sequence[int]) -> str:
    """Two hills leave a gap, as in 17 to 21 or 25."""
    runs = [[n for _, n in each] for _, each in groupby(enumerate(counts), lambda p: p[1] - p[0])]
    texts = [f"{each[0]} to {each[-1]}" if len(each) > 1 else str(each[0]) for each in runs]
    return "no" if texts == ["0"] else " or ".join(texts)


def _margin_text(found: Explanation, margin: float) -> str:
    if not found.within.is_share:
        score = _score(found)
        return f"{score.scale * margin:.4g}" + " percentage points" * score.is_percent
    return f"{100 * found.within.amount * (margin / found.margin if found.margin else 1):.4g} %"


def _swap_name(swap: Swap) -> str:
    if swap.cut is None or swap.add is None:
        return f"one more {swap.add}" if swap.add else f"one {swap.cut} fewer"
    return f"{swap.cut} → {swap.add}"


def _swap_table(found: Explanation) -> Table:
    """All swaps as a grid where that fits, and else the closest."""
    digits, swaps = f"+{_digits(found)}", found.swaps
    cells = {(swap.cut, swap.add): _swap_cell(swap, digits) for swap in swaps}
    cuts = [card for card in [*found.deck, None] if any(swap.cut == card for swap in swaps)]
    adds = [card for card in [*found.deck, None] if any(swap.add == card for swap in swaps)]
    grid = [Series("Cut", [cut or "nothing" for cut in cuts])]
    grid += [
        Series(f"add {a or 'nothing'}", [cells.get((c, a)) for c in cuts], digits) for a in adds
    ]
    caption = " In brackets: it fails a requirement." * any(swap.meets is False for swap in swaps)
    if _is_sampled(found):
        widest = max(swap.high - swap.change for swap in swaps)
        caption = (
            f"Each is within ±{widest:{digits[1:]}}, all at once with 95 % confidence.{caption}"
        )
    title = f"What each swap does to {_score(found).word}"
    if width_of(grid) <= WIDTH + 10:
        return tabulate(title, grid, caption.strip())
    shown = swaps[:_LISTED_SWAPS]
    series = [
        Series("Cut", [swap.cut or "nothing" for swap in shown]),
        Series("Add", [swap.add or "nothing" for swap in shown]),
        Series("Change", [cells[swap.cut, swap.add] for swap in shown], digits),
    ]
    if _is_sampled(found):
        spans = [f"{swap.low:{digits}} to {swap.high:{digits}}" for swap in shown]
        series.append(Series("95 % interval", spans, digits))
    if len(shown) < len(swaps):
        caption = f"The best {len(shown)} of {len(swaps):,}; --json and exports have all. {caption}"
    return tabulate(title, series, caption.strip())


def _swap_cell(swap: Swap, digits: str) -> Cell:
    return f"({swap.change:{digits}})" if swap.meets is False else swap.change


def _swap_chart(found: Explanation) -> Intervals:
    swaps = found.swaps[:_CHARTED_SWAPS]
    return Intervals(
        f"The best swaps{', with 95 % intervals' * _is_sampled(found)}",
        [_swap_name(swap) for swap in swaps],
        [swap.change for swap in swaps],
        [swap.low for swap in swaps],
        [swap.high for swap in swaps],
        f"+{_digits(found)}",
        value_axis=f"{_score(found).name}: the change from the deck",
        level=0,
    )


def _profile_table(found: Explanation) -> Table:
    """A row for each count where the cards are few, and else one for each card."""
    cards, digits = _varied(found), _digits(found)
    cells = {
        (card, ridge.count): f"{ridge.score:{digits}}"
        + ("*" if ridge.count in found.close_counts[card] else " ")
        for card in cards
        for ridge in found.profiles[card]
    }
    counts = sorted({ridge.count for card in cards for ridge in _in_view(found, card)})
    series = [Series("Copies", counts)]
    series += [Series(card, [cells.get((card, n)) for n in counts], digits) for card in cards]
    if width_of(series) > WIDTH + 10:
        series = [Series("Card", cards), Series("Copies", [found.best[card] for card in cards])]
        for offset in filter(None, _OFFSETS):
            column = [cells.get((card, found.best[card] + offset)) for card in cards]
            series += [Series(f"{offset:+}", column, digits)] * any(column)
    caption = (
        f"The other counts are free. * is within {_margin_text(found, found.margin)} of the best."
    )
    shown = sum(cell is not None for each in series[1:] for cell in each.cells)
    caption += " --json has every count." * (shown < len(cells))
    caption += " Each is the best that was found." * (found.covered == "hill")
    return tabulate("The best score at each count", series, caption)


def _profile_charts(found: Explanation) -> Iterator[Scatter]:
    level, off = found.best_score - _sign(found) * found.margin, _margin_text(found, found.margin)
    scale, axis = _score(found).scale, _score(found).axis
    for card in _varied(found)[:_MOST_CHARTS]:
        dots = [
            Dot(
                ridge.count,
                scale * ridge.score,
                y_range=(scale * (found.score + ridge.low), scale * (found.score + ridge.high)),
            )
            for ridge in _in_view(found, card)
        ]
        title = f"The best score at each count of {card} (dashed: {off} off the best)"
        yield Scatter(title, f"Copies of {card}", axis, {card: dots}, True, scale * level)


def _in_view(found: Explanation, card: str) -> list[Ridge]:
    profile, reach = found.profiles[card], _IN_VIEW * found.margin
    counts = [r.count for r in profile if abs(r.score - found.best_score) <= reach]
    counts += [found.best[card] - 1, found.best[card] + 1]
    return [ridge for ridge in profile if min(counts) <= ridge.count <= max(counts)]


def _plateau(found: Explanation) -> Table:
    steps = found.plateau if found.margin else found.plateau[:1]
    series = [
        Series("Within", [_margin_text(found, step.margin) for step in steps], "s"),
        Series("Decks", [count_text(step.decks, found.near_best_counting) for step in steps], "s"),
    ]
    size = count_text(found.space_size, found.space_counting)
    return tabulate("How flat the top is", series, f"Of {size} legal decks.")


def _method(found: Explanation) -> str:
    if found.covered == "space":
        work = "Every legal deck was scored"
    else:
        work = f"{counted(found.decks_scored, 'deck')} around this one were scored"
    if found.method == "exact":
        work += f" exactly, in {duration(found.seconds)}."
    elif found.exact_finish:
        work += f" by sampling, and then each swap and count exactly, in {duration(found.seconds)}."
    else:
        work += (
            f" by sampling, in {duration(found.seconds)}. Each swap and count was then measured on "
            f"{rounded(found.games_each)} fresh games, which neither that nor the run had seen."
        )
    work += " Decks on another hill would widen the ranges." * (found.covered == "hill")
    return f"{scored_by([found.objective], found.goal)}\n{goal.required([found.goal])}{work}"


def _sheet(found: Explanation) -> Table:
    names = ["cut", "add", "change", "low", "high", *["meets"] * bool(found.goal.require)]
    return tabulate(found.title, [Series(n, [getattr(s, n) for s in found.swaps]) for n in names])


def _varied(found: Explanation) -> list[str]:
    return [card for card, profile in found.profiles.items() if len(profile) > 1]


def _is_sampled(found: Explanation) -> bool:
    """Whether the swaps and counts have intervals."""
    return found.method == "sample" and not found.exact_finish


def _score(found: Explanation) -> Score:
    return score_of(found.objective, found.goal)


def _sign(found: Explanation) -> int:
    return 1 if found.objective.direction == "max" else -1


def _digits(found: Explanation) -> str:
    """Enough to tell the closest swap from none, but no more than is known."""
    if _is_sampled(found):
        finest = max((swap.high - swap.change for swap in found.swaps), default=0)
    else:
        finest = min((abs(swap.change) for swap in found.swaps if swap.change), default=0)
    size = abs(found.score)
    if not size:
        return _score(found).digits(size, finest or 1e-2)
    return _score(found).digits(size, min(max(finest, size * 1e-6), size * 1e-2))


def swap_list(swaps: Sequence[Swap], score: Score) -> Table:
    """For any one deck of a ranking."""
    margin = max(swap.high - swap.change for swap in swaps)
    digits = score.digits(1, margin or max(abs(swap.change) for swap in swaps) / 100)
    rows = [
        (swap.cut or "nothing", swap.add or "nothing", swap.change, "no" * (swap.meets is False))
        for swap in swaps
    ]
    columns = [Column("Cut"), Column("Add"), Column(score.name, f"+{digits}"), Column("Meets")]
    used = 4 if any(row[3] for row in rows) else 3
    caption = f"Each is within ±{margin:{digits}}, with 95 % confidence." * bool(margin)
    return Table("", columns[:used], [row[:used] for row in rows], caption)
