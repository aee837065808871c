"""Text for issues, comments and news: Python's own reference, which every installation has."""

import random
from pydoc_data.topics import topics

_PARAGRAPHS = [
    " ".join(paragraph.replace('"', "").split())
    for paragraph in sorted({part for text in topics.values() for part in text.split("\n\n")})
    if paragraph[:1].isupper() and 150 < len(paragraph) < 450 and not set(paragraph) & set("<>&\\*=[]{}|`'_$")
]
_TOPICS = "closures slots tuples generators imports bytes patterns scopes frames sets tracebacks".split()


def paragraph(seed):
    """The same for the same seed, and safe to put into HTML, Markdown, wikitext or a script's string."""
    return random.Random(seed).choice(_PARAGRAPHS)


def chapter(title):
    """Markdown of about ten screens on a desktop."""
    texts = random.Random(title).sample(_PARAGRAPHS, 80)
    parts = (f"## Part {start // 8 + 1}\n\n" + "\n\n".join(texts[start : start + 8]) for start in range(0, 80, 8))
    return f"# {title}\n\n" + "\n\n".join(parts)


def bulletins(day):
    """The number and title of each that is out on a day, newest first."""
    return [(100 + past, f"Bulletin {100 + past} on {_TOPICS[past % len(_TOPICS)]}") for past in range(day + 6, 0, -1)]
