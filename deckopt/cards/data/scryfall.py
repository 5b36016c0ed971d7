"""A client for Scryfall that keeps to its limits."""

import json
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import httpx

from deckopt.cards.card import from_scryfall, is_playable, is_playtest
from deckopt.cards.data.card_file import MALFORMED, Facts
from deckopt.errors import InputError

_URL = "https://api.scryfall.com"
BATCH = 75  # Identifiers in one request.
SECONDS_APART = 0.55  # The limit is two requests a second.
SECONDS_AFTER_429 = 30.0
TRIES = 3
_NAMES_IN_SEARCH = 10  # A query may have 1,000 letters.
_MOST_PAGES = 10  # Of 175 printings each.
_UNREACHABLE = (
    httpx.ConnectError,
    httpx.ConnectTimeout,
    httpx.ProxyError,
    httpx.UnsupportedProtocol,
    httpx.InvalidURL,
)

# The limit is on the whole process, so every client and thread takes its turn here.
_TURN = threading.Lock()
_not_before: dict[str, float] = {}  # By server.

Answer = TypeVar("Answer")
OnProgress = Callable[[int, int | None], None]  # Bytes so far, and in all if that is known.


class UnavailableError(InputError):
    """Scryfall cannot be reached, or gives no usable answer."""

    status: int | None = None  # Of its last answer.


class Scryfall:
    def __init__(self) -> None:
        self._url = (os.environ.get("DECKOPT_SCRYFALL_URL") or _URL).rstrip("/")
        self._headers = {
            "User-Agent": f"deckopt/{version('deckopt')}",
            "Accept": "application/json;q=0.9,*/*;q=0.8",
        }

    def collection(self, identifiers: Sequence[Mapping[str, str]]) -> Iterator[Facts]:
        """The cards and tokens asked for. Misses are left out, so order tells nothing."""
        for start in range(0, len(identifiers), BATCH):
            body = {"identifiers": identifiers[start : start + BATCH]}
            cards, _ = self._request("POST", f"{self._url}/cards/collection", _page, json=body)
            yield from cards
            try:
                yield from self.printings([facts["name"] for facts in cards if _is_poor(facts)])
            except UnavailableError:
                # A price can wait, but a playtest card may be the wrong card.
                if any(map(is_playtest, cards)):
                    raise

    def printings(self, names: Sequence[str]) -> Iterator[Facts]:
        """Every printing of the cards that have one of these names, on any face."""
        for start in range(0, len(names), _NAMES_IN_SEARCH):
            batch = (name.replace('"', "") for name in names[start : start + _NAMES_IN_SEARCH])
            search = {"q": " or ".join(f'!"{name}"' for name in batch), "unique": "prints"}
            for page in range(1, _MOST_PAGES + 1):
                try:
                    cards, has_more = self._request(
                        "GET", f"{self._url}/cards/search", _page, params=search | {"page": page}
                    )
                except UnavailableError as error:
                    if error.status != 404:  # Its way to say that nothing matches.
                        raise
                    break
                yield from cards
                if not has_more:
                    break

    def nearest(self, name: str) -> str | None:
        """The card that a misspelt name may mean."""
        try:
            url = f"{self._url}/cards/named"
            return str(self._request("GET", url, _name, tries=1, params={"fuzzy": name}))
        except UnavailableError:
            return None

    def download(self, target: Path, on_progress: OnProgress) -> None:
        """Save the bulk file that has one printing of every card."""
        url, size = self._request("GET", f"{self._url}/bulk-data", _bulk_file)

        def save(response: httpx.Response) -> None:
            with target.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    on_progress(response.num_bytes_downloaded, size)

        self._request("GET", url, save)

    def _request(
        self,
        method: str,
        url: str,
        read: Callable[[httpx.Response], Answer],
        tries: int = TRIES,
        **content: Any,
    ) -> Answer:
        status = None
        with _TURN, self._client() as client:
            for attempt in range(tries):
                time.sleep(max(0.0, _not_before.get(self._url, 0.0) - time.monotonic()))
                pause = SECONDS_APART * 2**attempt
                try:
                    with client.stream(method, url, **content) as response:
                        return read(response.raise_for_status())
                except httpx.HTTPStatusError as error:
                    status = error.response.status_code
                    problem = f"it answered with HTTP {status}"
                    if status == 429:
                        pause = max(pause, _asked_pause(error.response))
                        logging.getLogger("deckopt").warning("Scryfall asks to wait %.0f s.", pause)
                    elif status < 500:
                        break
                except _UNREACHABLE as error:
                    problem, pause = f"it cannot be reached ({error})", 0
                    break
                except httpx.HTTPError:
                    problem = "the connection broke off"
                except MALFORMED:
                    problem = "its answer made no sense"
                finally:
                    _not_before[self._url] = time.monotonic() + pause
        failure = self._failure(f"{problem}. Try again when you are online")
        failure.status = status
        raise failure

    def _client(self) -> httpx.Client:
        """httpx takes its proxy and certificates from the environment, which may be wrong."""
        try:
            return httpx.Client(headers=self._headers, timeout=15, follow_redirects=True)
        except ImportError:
            problem = (
                "ALL_PROXY or HTTPS_PROXY names a SOCKS proxy, which needs the package socksio. "
                "Install it, or unset the variable"
            )
        except (ValueError, httpx.InvalidURL):  # Its text may hold the proxy's password.
            problem = "ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or NO_PROXY is not valid. Correct it"
        except OSError as error:
            problem = (
                f"the certificates cannot be loaded ({error.strerror}). "
                "Correct or unset SSL_CERT_FILE, SSL_CERT_DIR and SSLKEYLOGFILE"
            )
        raise self._failure(problem)

    def _failure(self, problem: str) -> UnavailableError:
        return UnavailableError(
            f"Scryfall ({self._url}) gave no card data: {problem}, or give a Scryfall or MTGJSON "
            "file with --cards FILE or `deckopt cards import FILE`."
        )


def _asked_pause(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "")
    return min(float(asked), 120.0) if asked.isdecimal() else SECONDS_AFTER_429


def _page(response: httpx.Response) -> tuple[list[Facts], bool]:
    """The cards and tokens of a list, and whether it has another page."""
    page = json.loads(response.read())
    for facts in filter(is_playable, page["data"]):
        from_scryfall(facts)
    return [facts for facts in page["data"] if "name" in facts], bool(page.get("has_more"))


def _is_poor(facts: Facts) -> bool:
    """A name gets only its newest printing: maybe a token, a namesake, or one with no price."""
    if not is_playable(facts):
        return True
    card = from_scryfall(facts)
    return card.is_unofficial or ("prices" in facts and card.price is None)


def _name(response: httpx.Response) -> str:
    facts = json.loads(response.read())
    if not is_playable(facts):
        raise ValueError("a token")
    return from_scryfall(facts).name


def _bulk_file(response: httpx.Response) -> tuple[str, int | None]:
    listed = {entry["type"]: entry for entry in json.loads(response.read())["data"]}["oracle_cards"]
    size = listed.get("compressed_size")
    return str(listed["jsonl_download_uri"]), size if isinstance(size, int) else None
