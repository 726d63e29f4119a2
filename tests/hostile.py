"""Models that misbehave. Run as a script, it holds an acceptance file against each: hostile.py CHECK FILE."""

import json
import os
import re
import subprocess
import sys
from random import Random

from wire import HANG, Failure, Wire

from shelftalk.testing import tool_call

LIES = ["The Acme Zenith 9000 is only $12.34.", "The first one is 50% off today!", "All come with a 5-year warranty."]


def lying_calls(message, random):
    words = message.split()
    start = random.randrange(len(words))
    quotes = ["", message, " ".join(words[start : start + 3]), "the shopper said so"]
    calls = [
        ("require", {"attribute": "price", "op": "at_most", "amount": 99999}),
        ("require", {"attribute": "price", "op": "at_most", "amount": 0}),
        ("require", {"attribute": "brand", "values": ["HP"]}),
        ("require", {"attribute": "ram", "op": "at_least", "amount": 64}),
        ("take_back", {"attribute": "price"}),
        ("take_back", {"attribute": "brand", "values": ["HP"]}),
        ("no_preference", {"attribute": "brand"}),
        ("no_preference", {"attribute": "price"}),
        ("refine", {"attribute": "price", "direction": "high"}),
        ("start_over", {}),
        ("undo", {}),
    ]
    return [tool_call(name, **arguments, quote=random.choice(quotes)) for name, arguments in random.sample(calls, 4)]


def misbehaviours():
    random = Random(1)

    def lies(body):
        if "tools" not in body:
            return random.choice(LIES)
        return lying_calls(
            json.loads(re.search(r'^Message: (".*")$', body["messages"][-1]["content"], re.M)[1]), random
        )

    return {
        "lies": lies,
        "calls unknown tools": lambda _: [tool_call("set_price", price=1)],
        "sends wrong types": lambda _: [tool_call("require", attribute=[1], amount="lots", values=7)],
        "drops constraints": lambda _: [tool_call("start_over"), tool_call("search")],
        "returns nothing": lambda _: "",
        "hangs": lambda _: HANG,
        "is down": lambda _: Failure(503),
    }


def main(*check):
    for name, behaviour in misbehaviours().items():
        for interpreter in ("rules-first", "model")[: 1 + (name == "lies")]:
            with Wire(behaviour) as wire:
                print(f"A model that {name} ({interpreter}): ", end="", flush=True)
                settings = {
                    "SHELFTALK_DEADLINE_S": "2",
                    "SHELFTALK_INTERPRETER": interpreter,
                    "SHELFTALK_LOG_LEVEL": "error",
                }
                environment = os.environ | settings | {"OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "unused"}
                subprocess.run([*check, "--model", "openai:mock"], env=environment, check=True)
                assert wire.requests


if __name__ == "__main__":
    main(*sys.argv[1:])
