"""The ids that site generators give to headings that have none in their source."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Final

from chunker.blocks import Heading

_NUMBERED: Final = re.compile(r"(.*)_([0-9]+)")


def github_slugs(headings: list[Heading]) -> list[str]:
    """As github-slugger makes them. Docusaurus, Astro and Hugo follow GitHub too."""
    import regex

    repeats: Counter[str] = Counter()
    slugs: dict[str, None] = {}
    for heading in headings:
        kept = regex.sub(r"[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc} -]", "", heading.title.lower())
        slug = base = kept.replace(" ", "-")
        while slug in slugs:
            repeats[base] += 1
            slug = f"{base}-{repeats[base]}"
        slugs[slug] = None
    return list(slugs)


def mkdocs_slugs(headings: list[Heading]) -> list[str]:
    """As Python-Markdown's toc extension makes them, which leaves a heading's own id alone."""
    taken = {heading.anchor for heading in headings}
    latest: dict[str, str] = {}  # so that many equal headings need not each count from 1
    slugs = []
    for heading in headings:
        plain = unicodedata.normalize("NFKD", heading.title).encode("ascii", "ignore").decode()
        base = re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())
        slug = latest.get(base, base)
        if not heading.anchor:
            while not slug or slug in taken:
                numbered = _NUMBERED.fullmatch(slug)
                slug = f"{numbered[1]}_{int(numbered[2]) + 1}" if numbered else f"{slug}_1"
            taken.add(slug)
            latest[base] = slug
        slugs.append(slug)
    return slugs


SLUG_STYLES: Final[dict[str, Callable[[list[Heading]], list[str]]]] = {
    "github": github_slugs,
    "mkdocs": mkdocs_slugs,
}
