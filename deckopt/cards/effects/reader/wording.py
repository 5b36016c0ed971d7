"""Brings rules text of any age into one wording, and cuts it into abilities and sentences."""

import re

_SELF = (
    r"\b[Tt]his (?:land|creature|artifact|enchantment|permanent|spell|card|token|planeswalker|Aura"
    r"|Saga|Vehicle|Class|Equipment|Room|Spacecraft|Case|Siege|battle)\b"
)
_OLD_WORDING = {
    r"\b(enters?|entered) the battlefield": r"\1",
    r"(?<!had )\b(an?|another|one or more) ([\w -]+?) (enters?) under your control": (
        r"\1 \2 you control \3"
    ),
    r"\b(?:his|her) (?=owner|loyalty|power)": "its ",
    r" to your mana pool": "",
    r"huffle your library": "huffle",
    r"converted mana cost": "mana value",
    r"Activate this ability": "Activate",
    r"any time you could cast an? (sorcery)\.": r"as a \1.",
    r"is put into (?:a|your) graveyard from the battlefield": "dies",
    r"\b(?:he|she) (?=deals|gets|gains|has)": "it ",
    r"\b(?:him|her)(?=[.,]| to | on )": "it",
    # It comes to the same, but for what its entering triggers.
    r"If ~ would enter, you may (discard [\w ]+) instead\. If you do, put ~ onto the battlefield\. "
    r"If you don't, put it into its owner's graveyard": (
        r"When ~ enters, sacrifice it unless you \1"
    ),
    r"’": "'",
    r"[“”]": '"',
}
# Words before a dash are flavour, except for these, which are rules.
_LABEL = re.compile(
    r"^(• )?(?!(?:Choose|Max speed|Solved|To solve|Exhaust|Boast|Forecast|Power-up|Companion|Visit"
    r"|Prize|[IVX]+(?:, [IVX]+)*(?= —)) )[A-Z][\w'!?,. -]* — (?=\S)"
)


def lines(name: str, text: str) -> list[str]:
    """The abilities, with ~ for the card and without reminders. Modes stay with their ability."""
    text = re.sub(r" ?\([^()]*\)", "", text)
    for spelling in filter(None, (name, name.split(",")[0])):
        own_name = rf"(?<![\w'’])(?<!\ban )(?<!\ba ){re.escape(spelling)}(?![\w-])"
        text = re.sub(own_name, "~", text)
    text = re.sub(_SELF, "~", text)
    for old, new in _OLD_WORDING.items():
        text = re.sub(old, new, text)
    found = (_LABEL.sub(r"\1", line.strip()) for line in text.split("\n"))
    return "\n".join(filter(None, found)).replace("\n•", " •").splitlines()


def with_short_name(name: str, text: str) -> str:
    """A legend goes by the start of its name: "Karn" for "Karn Liberated"."""
    starts = re.split(r" (?:the|of) |,", name)[0], name.partition(" ")[0]
    short = f"(?:{'|'.join(map(re.escape, starts))})"
    acts = r" (?:enters|attacks|deals|dies|gets|gains|has|can't|leaves)\b"
    text = re.sub(rf"(?<!\ban )(?<!\ba )(?<!other )\b{short}(?={acts})", name, text)
    return re.sub(rf"(?<=counter on ){short}(?=\.)", name, text)


def without_quotes(line: str) -> tuple[str, tuple[str, ...]]:
    """The line with "0", "1" for its quoted abilities, whose stops and commas are not its own."""
    quotes: list[str] = []

    def number(match: re.Match[str]) -> str:
        quotes.append(re.sub(r"(?<= )'(.*)'$", r'"\1"', match[1].rstrip(",")))
        ends_sentence = match[1].endswith((".", ".'")) and not re.match(r" [a-z]", match[2])
        return f'"{len(quotes) - 1}"' + "." * ends_sentence

    if line.count('"') % 2:
        return line.replace('"', "”"), ()  # No pattern reads that.
    return re.sub(r'"([^"]*)"(?=(.{0,2}))', number, line), tuple(quotes)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"\.(?: |$)", text) if sentence]


def list_items(text: str) -> list[str]:
    """The parts of "A, B, and C"."""
    return re.split(r",? and |, ", text)
