import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client
from wire import Wire

from shelftalk.testing import tool_call

ROOT = Path(__file__).parent.parent
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}


@pytest.fixture(scope="module")
def wire():
    calls = [tool_call("wish", attribute="weight", op="low", quote="LEAK")]
    with Wire(lambda body: calls if "tools" in body else "The LEAK costs $1.") as wire:
        yield wire


@pytest.fixture(scope="module")
def client(laptop_store, tmp_path_factory, wire):
    folder = tmp_path_factory.mktemp("server")  # the server keeps its threads in its working folder
    config = json.loads((ROOT / "langgraph.json").read_text())
    config["graphs"] = {name: str(ROOT / path) for name, path in config["graphs"].items()}
    (folder / "langgraph.json").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload", "--port", str(port)]
    environment = os.environ | QUIET | {"SHELFTALK_STORE": str(laptop_store), "SHELFTALK_MODEL": "openai:mock"}
    environment |= {"OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "sk-LEAK"}
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True)
    try:
        while not is_listening(port):
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.2)
        yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def is_listening(port):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0


def test_a_thread_of_three_turns(client):
    thread = client.threads.create()["thread_id"]

    for said in ("a laptop under $900", "no HP", "make it $700"):
        result = client.runs.wait(thread, "shelftalk", input={"messages": [{"role": "user", "content": said}]})

    assert [message["type"] for message in result["messages"]] == ["human", "ai"] * 3
    assert result["messages"][-1]["content"] == result["turn"]["reply"]
    assert {preference["text"] for preference in result["turn"]["preferences"]} == {"up to $700", "no HP"}
    assert all(card["price"] <= 700 and "HP" not in card["brand"] for card in result["turn"]["products"])


def test_no_stream_mode_shows_a_key_or_a_models_unchecked_words(client, wire):
    modes = ["values", "updates", "messages-tuple", "events", "debug", "tasks", "checkpoints", "custom"]
    said, asked = {"messages": [{"role": "user", "content": "laptops for my nan"}]}, len(wire.requests)

    parts = list(client.runs.stream(client.threads.create()["thread_id"], "shelftalk", input=said, stream_mode=modes))

    assert len(wire.requests) == asked + 2
    assert "favoring light weight" in repr(parts)
    assert "LEAK" not in repr(parts)
