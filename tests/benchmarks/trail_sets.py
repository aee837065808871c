"""The public sets of trails."""

import gzip
import json
from datetime import datetime

from personalizer.core.addresses import page_key
from visitor_models.navigation.trails import Trail

# Whether each is a site's public traffic, or people's own histories.
SHARED = {"nasa": True, "wikispeedia": True, "panel": False}


def set_path(data, name, part):
    return data / "trails" / f"{name}.{part}.jsonl.gz"


def read_set(data, name, part):
    """Each trail's visitor, time and URLs."""
    with gzip.open(set_path(data, name, part)) as lines:
        entries = map(json.loads, lines)
        return [(e["visitor"], datetime.fromisoformat(e["time"]).timestamp(), e["pages"]) for e in entries]


def whole_panel(data):
    """Both of the panel's files, in time order."""
    return sorted([*read_set(data, "panel", "train"), *read_set(data, "panel", "test")], key=lambda trail: trail[1])


def trails_of(entries):
    return [Trail([*map(page_key, urls)], time) for _, time, urls in entries]
