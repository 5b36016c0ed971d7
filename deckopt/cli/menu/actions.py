"""What can be done with one study: run it, compare searchers, look into a deck, export."""

import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import deckopt
from deckopt.cli.menu.choices import Choices
from deckopt.cli.menu.prompts import Option, ask, choose, choose_several, confirm, pause, surviving
from deckopt.cli.options import Count
from deckopt.cli.output import check_exports, deliver, export, inform, present
from deckopt.report import outcomes
from deckopt.report.formatting import counted
from deckopt.report.render.exports import FORMATS
from deckopt.report.views import ranking, sweep
from deckopt.report.views.deck_columns import short_label, spelled
from deckopt.results import AnyOutcome, Comparison, Interrupted, Listener, Result
from deckopt.study import catalogue


def _leave() -> None:
    """The action that goes back to the list of studies."""


class StudyMenu:
    def __init__(self, source: str) -> None:
        self._choices = Choices(source)
        self._title = self._choices.load().table["title"]
        self._outcome: AnyOutcome | None = None
        self._arguments: dict[str, Any] = {}  # Those that gave the outcome.

    def loop(self) -> None:
        while (action := choose(self._title, self._actions())) is not _leave:
            with surviving():
                action()

    def _actions(self) -> list[Option[Callable[[], None]]]:
        changes = len(self._choices.settings.keys() - {"search.name"}) + bool(self._choices.seed)
        actions: list[Option[Callable[[], None]]] = []
        if isinstance(self._outcome, Result):
            actions.append(Option(self._look, "Look into a deck", "metrics, distributions, games"))
        if self._outcome:
            actions.append(Option(self._export, "Export", "to HTML, CSV, PNG and more"))
        return [
            *actions,
            Option(lambda: self._present(deckopt.run), "Run"),
            Option(self._choices.pick_searcher, "Searcher", self._choices.searcher),
            Option(self._choices.edit, "Settings", counted(changes, "change") * bool(changes)),
            Option(self._compare, "Compare searchers"),
            Option(_leave, "Another study"),
            Option(sys.exit, "Quit"),
        ]

    def _compare(self) -> None:
        searchers = [each for each in catalogue.searchers() if each["name"] != "auto"]
        options = [Option(each["name"], each["name"], each["summary"]) for each in searchers]
        names = choose_several("Searchers to compare", options, ["race", "hill-climb", "random"])
        repeats = Count().convert(ask("Repeats of each:", "5"), None, None)
        self._present(deckopt.compare, searchers=names, repeats=repeats)

    def _present(self, function: Callable[..., AnyOutcome], **keywords: Any) -> None:
        def job(on_progress: Listener) -> AnyOutcome:
            try:
                outcome = function(**self._choices.arguments(), **keywords, on_progress=on_progress)
            except Interrupted as stop:
                self._keep(stop.result)
                raise
            self._keep(outcome)
            return outcome

        self._choices.asking_about_code(lambda: present(job))
        pause()

    def _keep(self, outcome: AnyOutcome | None) -> None:
        if outcome:
            self._outcome, self._arguments = outcome, self._choices.arguments()

    def _look(self) -> None:
        assert isinstance(self._outcome, Result)
        points = self._outcome.results
        keys = sweep.short_keys(points)
        options = [Option(each, sweep.point_name(each, keys)) for each in points]
        point = choose("At which point?", options) if len(points) > 1 else points[0]
        digits = ranking.format_for(point.ranking, ranking.score_in(point))
        decks = [
            Option(d, f"{d.rank:>2}  {d.score:{digits}}", short_label(d.deck) or spelled(d.deck))
            for d in point.ranking
        ]
        deck = choose("Which deck?", decks)
        deliver(ranking.describe_deck(deck, point))
        arguments = self._arguments | {"settings": self._arguments["settings"] | point.settings}
        for game in count():
            inform("")
            name = "Replay another game" if game else "Replay a game"
            if not choose(f"Deck {deck.rank}", [Option(True, name), Option(False, "Back")]):
                return
            lines = deckopt.replay(deck=deck.deck, game=game, **arguments)
            deliver(ranking.describe_game(lines, arguments["seed"], game))

    def _export(self) -> None:
        assert self._outcome
        name = Path(self._choices.source).stem + "-compare" * isinstance(self._outcome, Comparison)
        formats = [Option(key, key, each.description) for key, each in FORMATS.items()]
        extension = choose("Format", formats)
        path = Path(ask("File:", name + extension))
        check_exports([path])
        if path.expanduser().exists():
            confirm(f"Replace {path}?", "Yes, replace it")
        export(outcomes.document(self._outcome), [path])
