"""What must not stay behind: erased words, a server that was told to stop, and half of an export."""

import gc
import socket
import subprocess
import sys
from pathlib import Path
from threading import Event

import httpx
import pytest
from conftest import GEAR, shelftalk
from fastapi.testclient import TestClient
from servers import serving

from shelftalk import Assistant, import_catalog
from shelftalk.server import app
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings
from shelftalk.text.word_caches import holds_words

WITH_A_WORD = (
    "a helmet for my friend {0}", "no {0}, I'm allergic to {0}", "a {0} jacket under 500 {0}", "do you ship to {0}?",
    "is the first one {0}?", "compare the {0} and the second one", "a case for my {0} 12", "add the {0}", "{0}",
    "brand {0}, colour {0}, size {0}",
)  # fmt: skip


@pytest.mark.sqlite
def test_an_erased_thread_is_in_no_file_and_half_a_request_cannot_keep_the_server_up(tmp_path):
    import_catalog(GEAR, tmp_path)
    with serving("--store", tmp_path) as server, httpx.Client(base_url=server.url) as client:
        threads = [client.post("/api/threads").json() for _ in range(10)]
        for key in range(3):
            for n, thread in enumerate(threads):
                said = {"message": f"helmets for zanzibar{'x' * (n % 2)}q " + "and more " * 40 * key}
                client.post("/api/chat", json=thread | said, headers={"Idempotency-Key": str(key)})
        for thread in threads[1::2]:
            client.delete(f"/api/threads/{thread['thread_id']}")
        files = b"".join(own.read_bytes() for own in tmp_path.rglob("*") if own.is_file())
        assert (b"zanzibarq" in files, b"zanzibarxq" in files) == (True, False)

        with socket.create_connection(("127.0.0.1", client.base_url.port)) as slow:
            slow.sendall(b"POST /api/chat HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
            client.get("/healthz")
            server.terminate()
            assert server.wait(120) is not None


def objects_that_hold(word):
    """Of all that can be reached in this process. Tuples and dictionaries of strings are not tracked, so it walks."""
    gc.collect()
    reached, unvisited = {id(word): word}, gc.get_objects()
    while unvisited:
        if id(own := unvisited.pop()) not in reached:
            reached[id(own)] = own
            unvisited += [*gc.get_referents(own), *(own if type(own) is dict else ())]
    return [own for own in reached.values() if type(own) is str and own is not word and word in own.lower()]


def talk_about(word, client):
    thread = client.post("/api/threads").json()
    for key, said in enumerate(WITH_A_WORD):
        message = {"message": said.format(word.title())}
        client.post("/api/chat", json=thread | message, headers={"Idempotency-Key": str(key)}).raise_for_status()
    return thread["thread_id"]


def test_an_erased_thread_is_in_no_cache(tmp_path):
    word = "qnalubroz"[::-1].lower()
    import_catalog(GEAR, tmp_path)
    with TestClient(create_app(load_settings(store=tmp_path))) as client:
        thread = talk_about(word, client)
        assert objects_that_hold(word)

        client.delete(f"/api/threads/{thread}").raise_for_status()
        assert objects_that_hold(word) == []


def test_a_worker_forgets_words_by_itself_since_another_may_have_erased_them(tmp_path, monkeypatch):
    forgot = Event()
    monkeypatch.setattr(app, "FORGET_EVERY_S", 0.01)
    holds_words(forgot, Event.set)
    import_catalog(GEAR, tmp_path)
    with TestClient(create_app(load_settings(store=tmp_path))):
        forgot.clear()
        assert forgot.wait(60)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
def test_an_export_to_a_full_disk_says_so_in_one_line(tmp_path):
    import_catalog(GEAR, tmp_path)
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "shelftalk", "export", "--store", tmp_path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)

    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "disk is full" in done.stderr


def test_no_terminal_escape_passes_through_an_order_or_an_error(tmp_path):
    import_catalog([{"title": "Jug \x1b[2J", "price": 5}], tmp_path)
    with Assistant(tmp_path) as assistant:
        assert [assistant.send(own) for own in ("jug", "add it", "check out", "yes")][-1].order
    (tmp_path / "bad.csv").write_text("\x1b[2Jfoo,bar\n1,2\n")
    listed = shelftalk("orders", "--store", tmp_path, "--csv").stdout
    refused = shelftalk("import", tmp_path / "bad.csv", "--store", tmp_path).stderr

    assert b"Jug" in listed and b"foo" in refused and b"\x1b" not in listed + refused
