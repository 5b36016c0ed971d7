"""The studies that ship with deckopt."""

from pathlib import Path


def bundled() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    # A wheel has them inside the package, a checkout beside it.
    folder = package / "studies" if (package / "studies").is_dir() else package.parent / "studies"
    return {path.stem: path for path in sorted(folder.glob("*.toml"), key=lambda path: path.stem)}
