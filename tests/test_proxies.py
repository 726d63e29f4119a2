"""A real Chroma behind a proxy that wants credentials, and a real server behind a proxy that names the shopper."""

import logging
import re
import sys
import traceback
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import httpx
import pytest
import yaml
from servers import chroma, free_port, serving
from test_vectors import ROWS, vectors
from wire import Wire

from shelftalk import Assistant, ShelftalkError, embed_catalog, import_catalog
from shelftalk.catalog_db.vector_server import ServerVectors
from shelftalk.doctor import examine
from shelftalk.settings import load_settings

BASIC = f"Basic {b64encode('me:hunter2/@é'.encode()).decode()}"
USER = "me:hunter2%2F%40%C3%A9@"


class _Gate(BaseHTTPRequestHandler):
    """It leaves the heartbeat open, and quotes what it refuses."""

    def forward(self):
        gate, given = self.server, self.headers["Authorization"]
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        gate.seen.append(self.headers)
        if given == gate.wanted or self.path.endswith("/heartbeat"):
            answer = gate.chroma.request(self.command, self.path, content=body, headers=dict(self.headers))
        else:
            answer = httpx.Response(gate.refusal, text=f"Not with {given}")
        self.send_response_only(answer.status_code)
        for name, text in answer.headers.items():
            self.send_header(name, text)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_POST = do_PUT = do_DELETE = forward


@pytest.fixture(scope="module")
def open_chroma(tmp_path_factory):
    with chroma(tmp_path_factory.mktemp("chroma"), free_port()) as url, httpx.Client(base_url=url) as client:
        yield client


@pytest.fixture
def gate(open_chroma, monkeypatch):
    with Wire(vectors) as wire, ThreadingHTTPServer(("127.0.0.1", 0), _Gate) as gate:
        gate.chroma, gate.wanted, gate.refusal, gate.seen = open_chroma, BASIC, 401, []
        gate.url = f"http://{{}}127.0.0.1:{gate.server_port}/shop{gate.server_port}".format
        monkeypatch.setenv("OPENAI_BASE_URL", f"{wire.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("SHELFTALK_EMBEDDINGS", f"openai:m{wire.server.server_port}")
        Thread(target=gate.serve_forever, args=(0.01,), daemon=True).start()
        yield gate
        gate.shutdown()


def has_a_secret(*told):
    return any(secret in str(told) for secret in ("hunter2", BASIC.split()[1]))


def test_every_request_to_chroma_has_the_urls_credentials(gate, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("SHELFTALK_CHROMA_URL", gate.url(USER))
    import_catalog(ROWS, tmp_path, vectors=False)
    assert embed_catalog(tmp_path, afresh=True) == 5
    with Assistant(tmp_path) as assistant:
        assert assistant.send("something for tea").products[0].id == "k"

    assert {headers["Authorization"] for headers in gate.seen} == {BASIC}
    assert not has_a_secret(caplog.text, load_settings())


def test_a_password_with_no_user_is_a_token(gate):
    gate.wanted, home = "Bearer a+b=", ServerVectors(gate.url(":a+b%3D@"))
    home.published()

    assert not home.is_down and {headers["X-Chroma-Token"] for headers in gate.seen} == {"a+b="}


@pytest.mark.parametrize(
    ("credentials", "status", "cause"),
    [(USER, 401, "refused the credentials"), ("", 403, "wants credentials"), (":hunter2%0A@", 502, "HTTP 502")],
)
def test_a_refusal_is_said_everywhere_and_the_password_nowhere(
    gate, tmp_path, monkeypatch, caplog, credentials, status, cause
):
    gate.wanted, gate.refusal = "something else", status
    monkeypatch.setenv("SHELFTALK_CHROMA_URL", gate.url(credentials))
    report = import_catalog(ROWS, tmp_path).vectors
    finding = next(own for own in examine(tmp_path) if own.subject == "Vectors")

    assert finding.verdict == "fault" and all(cause in told for told in (report, finding.text, caplog.text))
    assert not has_a_secret(report, finding, caplog.text)


def test_credentials_that_are_withdrawn_in_mid_run_are_said_to_be_refused(gate):
    with (
        pytest.raises(ShelftalkError, match="refused the credentials") as raised,
        ServerVectors(gate.url(USER)).drafting("m", afresh=False) as index,
    ):
        gate.wanted = "something else"
        index.digests("products")

    assert not has_a_secret(traceback.format_exception(raised.value))


@pytest.mark.parametrize("password", ["hunter2/x", "hunter2#x", "[hunter2]"])
def test_a_password_that_breaks_the_url_is_not_quoted(password):
    with pytest.raises(ShelftalkError, match="percent-encode") as raised:
        load_settings(chroma_url=f"http://me:{password}@127.0.0.1:8000")

    assert not has_a_secret(traceback.format_exception(raised.value))


def test_compose_trusts_only_the_gateway_that_this_hosts_proxy_arrives_from():
    text = (Path(__file__).parents[1] / "compose.yaml").read_text()
    for _ in range(2):  # with each default filled in, the inner ones first
        text = re.sub(r"\$\{\w+:-([^${}]*)\}", r"\1", text)
    compose = yaml.safe_load(text)
    service, (network,) = compose["services"]["shelftalk"], compose["networks"]["default"]["ipam"]["config"]

    assert service["environment"]["FORWARDED_ALLOW_IPS"] == network["gateway"]
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
def test_shoppers_behind_the_trusted_proxy_each_have_a_limit_that_no_forged_address_escapes(laptop_store):
    def answered(source, forwarded):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=source), base_url=server.url) as client:
            return sum(client.get("/", headers={"X-Forwarded-For": own}).is_success for own in forwarded)

    shoppers = [f"203.0.113.{n}" for n in range(12)]
    with serving("--store", laptop_store, FORWARDED_ALLOW_IPS="127.0.0.2", SHELFTALK_RATE_LIMIT="3") as server:
        assert answered("127.0.0.2", shoppers) == 12
        assert 3 <= answered("127.0.0.2", [f"{forged}, 198.51.100.1" for forged in shoppers]) <= 4
        assert 3 <= answered("127.0.0.1", shoppers) <= 4  # the window may slide by one
