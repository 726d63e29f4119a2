"""A thread's memory as earlier releases stored it, in today's shape."""

from typing import Any

Json = dict[str, Any]


def upgraded(stored: Json) -> Json:
    if "question" not in stored and (question := _open_question(stored)):
        stored = stored | {"question": {"asked_on": stored.get("turn", 0)} | question}
    if stored.get("focus") and isinstance(stored.get("listing"), dict):  # format 1 held places in the listing
        listed = stored["listing"].get("variant_ids", ())
        stored = {"discussed": [listed[n - 1] for n in stored["focus"] if 0 < n <= len(listed)]} | stored
    return stored


def _open_question(stored: Json) -> Json | None:
    """Up to format 3, each kind had its own field. They are tried in the order that an answer was read in."""
    basket = stored.get("basket")
    if isinstance(basket, dict) and basket.get("summary"):
        return {"kind": "order", "lines": basket["summary"], "currency": basket.get("currency", "")}
    if stored.get("on_yes"):
        return {"kind": "offer", "calls": stored["on_yes"]}
    if choosing := stored.get("choosing"):
        kind = "option" if choosing.get("option") else "product"
        return {"kind": kind, "call": (choosing["tool"], choosing["arguments"]), **choosing}
    if proposal := stored.get("proposal"):
        return {"kind": "offer", "calls": _loosening(proposal)}
    if stored.get("offered_budget"):
        return {"kind": "budget", "amount": stored["offered_budget"]}
    if stored.get("pending"):
        return {"kind": "attribute", "attribute": stored["pending"], "features": stored.get("options", ())}
    return None


def _loosening(proposal: Json) -> list[tuple[str, Json]]:
    calls: list[tuple[str, Json]] = []
    for lifted in proposal["lifts"]:
        part = {"values": lifted["values"]} if lifted.get("values") else {"only": "ceiling"}
        calls.append(("take_back", {"attribute": lifted["attribute"], **part}))
    if instead := proposal.get("instead"):
        calls.append(("require", instead))
    return [*calls, ("search", {})]
