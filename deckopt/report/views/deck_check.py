"""The plans for a deck check, laid out for a judge."""

from typing import Any

from deckopt.decklists.deck_check import DeckCheck, TreePlan
from deckopt.document import Answer, Column, Document, Table, Tree

_COLUMNS = (Column("Rank"), Column("Sort every pile by"), Column("Cost"))


def document(check: DeckCheck, top: int) -> Document:
    title, sideboard, level_cost, plans, tree, cost = check
    rows = [(rank, " > ".join(plan.criteria), plan.cost) for rank, plan in enumerate(plans, 1)]
    by_name = next(plan.cost for plan in plans if plan.criteria == ("name",))
    caption = f"The cheapest {top} of {len(plans)}; --top shows more." if top < len(plans) else ""
    each_level = f", and each level {level_cost}" if level_cost else ""
    start = f"Sort by {tree.criterion} first" if tree.criterion else "There is nothing to sort"
    return Document(
        title=f"Deck check: {title}" + ", sideboard" * sideboard,
        blocks=[
            Answer(
                f"{start}: the plan below costs {cost}, "
                f"against {by_name} for sorting straight by name."
            ),
            _drawn("Sideboard" if sideboard else "Main deck", tree),
            Table("Level plans", _COLUMNS, rows[:top], caption),
            f"A split costs its cards times the piles that it makes{each_level}.",
        ],
        data={
            "format": 1,
            "level_plans": [{"criteria": list(plan.criteria), "cost": plan.cost} for plan in plans],
            "tree": {**_data(tree), "cost": cost},
        },
        sheet=Table("Level plans", _COLUMNS, rows),
    )


def _drawn(label: str, tree: TreePlan) -> Tree:
    if tree.criterion is None:
        ((name, count),) = tree.cards.items()
        return Tree(f"{count} {name}" if label == name else f"{label}: {count} {name}")
    size, piles = sum(tree.cards.values()), len(tree.piles)
    return Tree(
        f"{label}: sort {size} cards by {tree.criterion} into {piles} piles (cost {size * piles})",
        [_drawn(*pile) for pile in tree.piles],
    )


def _data(tree: TreePlan) -> dict[str, Any]:
    piles = [{"label": label, **_data(pile)} for label, pile in tree.piles]
    return {"cost": tree.cost, "cards": tree.cards, "criterion": tree.criterion, "piles": piles}
