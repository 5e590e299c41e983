"""Where OpenStreetMap's tags let a person walk. What is not listed here is not walked."""

import math
from collections.abc import Mapping

Tags = Mapping[str, str]

ROAD_COST = 1.2  # so that a pavement is preferred to the road beside it
INDOOR_COST = 2.0  # times as much, since GPS fails there, and doors shut at night
PRIVATE_COST = 1_000  # so that such a way serves only to reach a place that nothing else does
FOOTPATHS = ("footway", "path", "pedestrian", "steps", "living_street", "cycleway", "bridleway")
STREETS = ("residential", "service", "unclassified", "road", "track")
MAIN_ROADS = ("tertiary", "secondary", "primary", "trunk")
LINKS = ("crossing", "corridor", "elevator", "platform", *(f"{it}_link" for it in MAIN_ROADS))
COSTS = dict.fromkeys(FOOTPATHS, 1.0) | dict.fromkeys(STREETS + MAIN_ROADS + LINKS, ROAD_COST)

OPEN = {"yes", "designated", "permissive", "official", "public", "destination", "unknown"}
CLOSED = {"no", "use_sidepath", "military", "emergency"}
WALLS = {"fence", "wall", "hedge", "retaining_wall", "city_wall", "ditch", "debris", "yes"}


def way_cost(tags: Tags) -> float:
    """Of walking a metre of it: 1 for a public footpath, and infinite if that is not allowed."""
    access = tags.get("foot") or tags.get("access", "yes")
    if (
        tags.get("highway") not in COSTS
        or access in CLOSED
        or tags.get("construction", "no") not in ("no", "minor", "widening")
        or (tags.get("motorroad") == "yes" and "foot" not in tags)
        or "alpine" in tags.get("sac_scale", "")
    ):
        return math.inf
    if access not in OPEN or _at_times(tags):
        return PRIVATE_COST
    return COSTS[tags["highway"]] * (INDOOR_COST if is_indoors(tags) else 1)


def is_indoors(tags: Tags) -> bool:
    hidden = any(tags.get(key, "no") != "no" for key in ("tunnel", "indoor"))
    below = (tags.get("layer") or tags.get("level") or "").startswith("-")
    return hidden or below or tags["highway"] in ("corridor", "elevator")


def node_cost(tags: Tags) -> float:
    """Of passing a gate, a door or the like, in metres. A private one may well be locked."""
    if tags.get("foot") in OPEN:
        return PRIVATE_COST if _at_times(tags) else 0
    access = tags.get("foot") or tags.get("access")
    if (
        tags.get("locked", "no") != "no"
        or tags.get("entrance") in ("no", "emergency")
        or (tags.get("barrier") in WALLS and access not in OPEN)
    ):
        return math.inf
    if access is None or access in OPEN:
        return PRIVATE_COST if _at_times(tags) else 0
    return PRIVATE_COST if access == "customers" else math.inf


def _at_times(tags: Tags) -> bool:
    return "foot:conditional" in tags or ("access:conditional" in tags and "foot" not in tags)
