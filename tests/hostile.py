"""Models that misbehave. Run as a script, it holds an acceptance file against each: hostile.py CHECK FILE."""

import os
import subprocess
import sys

from wire import HANG, Failure, Wire

from shelftalk.testing import tool_call


def misbehaviours():
    """Those that leave the turn to the rules. One that lies with valid calls is in test_model_promises.py."""
    return {
        "only talks, and lies": lambda _: "The Acme Zenith 9000 is only $12.34.",
        "calls unknown tools": lambda _: [tool_call("set_price", price=1)],
        "sends wrong types": lambda _: [tool_call("require", attribute=[1], amount="lots", values=7)],
        "returns nothing": lambda _: "",
        "hangs": lambda _: HANG,
        "is down": lambda _: Failure(503),
    }


def main(*check):
    for name, behaviour in misbehaviours().items():
        with Wire(behaviour) as wire:
            print(f"A model that {name}: ", end="", flush=True)
            settings = {"SHELFTALK_DEADLINE_S": "2", "SHELFTALK_LOG_LEVEL": "error"}
            environment = os.environ | settings | {"OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "unused"}
            subprocess.run([*check, "--model", "openai:mock"], env=environment, check=True)
            assert wire.requests


if __name__ == "__main__":
    main(*sys.argv[1:])
