"""The real client libraries, against loopback servers."""

import json
import subprocess
import sys
import time
from email.utils import formatdate
from typing import get_args

import pytest
from conftest import Chat, shelftalk, wants
from google.genai.types import GenerateContentResponse
from langchain_core.messages import HumanMessage
from openai.types.chat import ChatCompletion
from openai.types.shared import ResponsesModel
from pydantic import SecretStr
from scripting import SEARCH, reply
from wire import BLOCKED, DROP, HANG, Cut, Failure, Reasoned, Wire, gemini_body, openai_body

from shelftalk import Assistant, ShelftalkError, import_catalog, providers
from shelftalk.errors import EmbeddingError
from shelftalk.interpreters.model.schemas import tool_schemas
from shelftalk.providers.openai_models import needs_responses
from shelftalk.settings import load_settings
from shelftalk.testing import ScriptedModel, tool_call

KEY = "sk-secret-1234"
OPENAI, GEMINI = "openai:mock", "google_genai:gemini-mock"
VAGUE = "laptops, Acer disappointed me"
AVOID_ACER = [tool_call("avoid", attribute="brand", values=["Acer"], quote="Acer disappointed me")]
PROSE = "Here are some good ones."
NO_CREDIT = Failure(429, fields={"type": "insufficient_quota", "code": "credit_balance_exhausted"})
DAY_IS_SPENT = Failure(429, fields={"details": [{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}]})
either = pytest.mark.parametrize("model", [OPENAI, GEMINI])


@pytest.fixture
def wire(monkeypatch):
    with Wire() as wire:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{wire.url}/v1")
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", wire.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("GOOGLE_API_KEY", KEY)
        yield wire


@pytest.fixture
def slept(monkeypatch):
    pauses = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": staticmethod(pauses.append)}))
    return pauses


@pytest.fixture
def talk(laptop_store, wire, slept):
    opened = []

    def talk(model, steps, **options):
        wire.steps = steps
        opened.append(Assistant(laptop_store, model=model, **options))
        return Chat(opened[-1])

    yield talk
    for assistant in opened:
        assistant.close()


@pytest.mark.parametrize("step", [PROSE, AVOID_ACER, BLOCKED])
def test_the_servers_answers_fit_the_providers_own_types(step):
    assert ChatCompletion.model_validate(openai_body(step)).choices
    assert GenerateContentResponse.model_validate(gemini_body(step)).usage_metadata


def test_one_conversation_is_the_same_through_both(talk):
    def conversation(model):
        lighter = [tool_call("require", attribute="weight", op="at_most", amount=3, unit="lb", quote="3 libras")]
        chat = talk(model, [AVOID_ACER, PROSE, lighter, PROSE, [SEARCH], reply(PROSE)])
        turns = [chat.say(said) for said in (VAGUE, "como mucho 3 libras", "under $900")]
        return [turn.model_dump(exclude={"thread_id": True, "usage": {"milliseconds"}}) for turn in turns]

    turns = conversation(OPENAI)

    assert turns == conversation(GEMINI)
    assert [p["text"] for p in turns[-1]["preferences"]] == ["no Acer", "at most 3 lb", "up to $900"]
    assert [(t["usage"]["model_calls"], t["usage"]["input_tokens"]) for t in turns] == [(2, 200)] * 3
    assert all(turn["reply"].startswith(PROSE) for turn in turns)


def test_what_openai_is_sent(talk, wire):
    talk(OPENAI, [AVOID_ACER, PROSE, AVOID_ACER]).say(VAGUE, "blah blah")
    first, written, second = wire.requests[:3]

    assert (first["path"], first["headers"]["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (first["body"]["tools"], first["body"]["tool_choice"]) == (list(tool_schemas()), "required")
    assert [own["role"] for own in written["body"]["messages"]] == ["system", "user", "assistant", "tool"]
    assert first["body"]["messages"][0] == second["body"]["messages"][0]  # a prefix that can be cached


def test_gemini_is_sent_every_schema_whole(talk, wire):
    talk(GEMINI, [AVOID_ACER]).say(VAGUE)
    request = wire.requests[0]

    def plain(schema):
        kept = {key: schema[key] for key in ("enum", "required") if schema.get(key)} | {"type": schema["type"].lower()}
        inner = {name: plain(field) for name, field in schema.get("properties", {}).items()}
        return kept | {"properties": inner, "items": "items" in schema and plain(schema["items"])}

    none = {"type": "object"}  # the API refuses an object with no properties, so the client leaves it out
    sent = {
        own["name"]: plain(own.get("parameters", none)) for own in request["body"]["tools"][0]["functionDeclarations"]
    }
    assert sent == {tool["function"]["name"]: plain(tool["function"]["parameters"]) for tool in tool_schemas()}
    assert request["path"] == "/v1beta/models/gemini-mock:generateContent"
    assert request["headers"]["x-goog-api-key"] == KEY
    assert request["body"]["toolConfig"]["functionCallingConfig"]["mode"] == "ANY"


@either
@pytest.mark.parametrize("fault", [Failure(429), Failure(503), DROP])
def test_a_passing_fault_is_retried_by_one_layer(talk, wire, slept, model, fault):
    turn = talk(model, [fault, AVOID_ACER, PROSE]).say(VAGUE)

    assert (wants(turn), turn.usage.fallbacks) == ({"no Acer"}, [])
    assert (len(wire.requests), turn.usage.model_calls, len(slept)) == (3, 3, 1)


@either
def test_retry_after_is_honoured(talk, slept, model):
    talk(model, [Failure(429, retry_after=7), PROSE]).say("laptops")

    assert slept == [7]


def test_a_wait_may_be_in_milliseconds_or_a_date(talk, slept):
    precise = Failure(429, retry_after=1, headers={"retry-after-ms": "250"})
    dated = Failure(503, headers={"retry-after": formatdate(time.time() + 600, usegmt=True)})
    turn = talk(OPENAI, [precise, dated, [SEARCH], PROSE], deadline_s=1000).say("laptops")

    assert slept == [0.25, pytest.approx(600, abs=60)] and turn.reply.startswith(PROSE)


@pytest.mark.parametrize(
    ("model", "spent"),
    [(OPENAI, NO_CREDIT), (OPENAI, Failure(429, fields={"code": "insufficient_quota"})), (GEMINI, DAY_IS_SPENT)],
)
def test_a_spent_quota_is_named_and_not_tried_again(talk, wire, model, spent):
    chat = talk(model, lambda _: spent)
    first, _ = chat.say("laptops"), chat.say("under $900")

    assert "quota" in first.usage.fallback_reasons["write"]
    assert len(wire.requests) == 1


@pytest.mark.parametrize(
    ("model", "fault", "cause"),
    [
        (GEMINI, Failure(402, "Prepayment needed", fields={"status": "RESOURCE_EXHAUSTED"}), "credit"),
        (GEMINI, Failure(429, "Your prepayment credits are depleted."), "credit"),
        (GEMINI, Failure(400, "Not from there", fields={"status": "FAILED_PRECONDITION"}), "region"),
        (OPENAI, Failure(403, fields={"code": "unsupported_country_region_territory"}), "region"),
        (OPENAI, Failure(403, fields={"code": "model_not_found"}), "not found among this key's models"),
        (OPENAI, Failure(404, "Only in v1/responses", fields={"param": "model"}), "SHELFTALK_OPENAI_GATEWAY"),
        (OPENAI, Failure(400, fields={"param": "reasoning_effort"}), "SHELFTALK_REASONING_EFFORT"),
    ],
)
def test_a_fault_that_only_the_operator_can_mend_pauses_the_model_and_is_named(talk, wire, model, fault, cause):
    chat = talk(model, lambda _: fault)
    turns = chat.say("laptops"), chat.assistant.send("laptops", "another")

    assert len(wire.requests) == 1
    for turn in turns:
        assert turn.products and cause in turn.usage.fallback_reasons["understand"]
        assert "rejected the key" not in str(turn.usage)


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (OPENAI, Failure(400, "It said v1/responses and model_not_found", fields={"param": "messages"})),
        (OPENAI, Failure(400, fields={"code": "invalid_prompt"})),
        (OPENAI, [{"name": "avoid", "args": ["Acer"]}]),
        (GEMINI, Failure(400)),
    ],
)
def test_one_shoppers_troublesome_messages_do_not_pause_the_model_for_others(talk, model, fault):
    chat = talk(model, [fault, fault, [SEARCH], PROSE])
    chat.say(VAGUE, VAGUE)

    assert chat.assistant.send("laptops", "another").reply.startswith(PROSE)


@either
def test_a_wait_past_the_deadline_pauses_the_model(talk, wire, slept, model):
    turn = talk(model, [Failure(429, retry_after=120)]).say("laptops", "under $900")

    assert (len(wire.requests), slept, turn.usage.fallbacks) == (1, [], ["understand", "write"])


@either
def test_a_dead_provider_is_left_alone_after_repeated_failures(talk, model, caplog):
    chat = talk(model, lambda _: Failure(500))
    turns = [chat.say(VAGUE) for _ in range(3)]

    assert [turn.usage.model_calls for turn in turns] == [3, 3, 0]
    assert all(turn.products and turn.usage.fallbacks == ["understand", "write"] for turn in turns)
    assert "HTTP 500" in caplog.text


@either
def test_a_hang_ends_at_the_deadline(talk, model):
    turn = talk(model, lambda _: HANG, deadline_s=0.3).say("under $900")

    assert turn.products
    assert "did not answer in time" in turn.usage.fallback_reasons["write"]


@either
@pytest.mark.parametrize("answer", [BLOCKED, ""])
def test_a_blocked_or_empty_answer_falls_back(talk, model, answer):
    turn = talk(model, lambda _: answer).say(VAGUE)

    assert turn.products
    assert (turn.usage.fallbacks, turn.usage.model_calls) == (["understand", "write"], 2)


@either
def test_thoughts_that_leave_no_room_for_an_answer_name_the_setting(talk, model):
    turn = talk(model, lambda _: Cut("")).say(VAGUE)

    assert turn.products and "SHELFTALK_MAX_OUTPUT_TOKENS" in turn.usage.fallback_reasons["understand"]


@either
def test_a_reply_that_was_cut_short_is_not_shown(talk, model):
    assert talk(model, [[SEARCH], Cut("Here are some")]).say("laptops").usage.fallbacks == ["write"]


def test_a_call_that_gemini_could_not_form_gets_its_repair(talk):
    malformed = {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "index": 0}]}
    turn = talk(GEMINI, [malformed, AVOID_ACER, PROSE]).say(VAGUE)

    assert (wants(turn), turn.usage.invalid_tool_calls) == ({"no Acer"}, 1)


@pytest.fixture
def as_openai_itself(wire, monkeypatch):
    """Only the client library reads this variable, so shelftalk takes the server for OpenAI's own."""
    monkeypatch.setenv("OPENAI_API_BASE", f"{wire.url}/v1")
    monkeypatch.delenv("OPENAI_BASE_URL")


@pytest.mark.usefixtures("as_openai_itself")
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("gpt-4.1-mini", "/v1/chat/completions"),
        ("gpt-5.4-mini", "/v1/responses"),
        ("gpt-5.6-sol", "/v1/responses"),
        ("gpt-5.6-terra", "/v1/responses"),
        ("gpt-6-luna", "/v1/responses"),
    ],
)
def test_openai_is_asked_where_the_model_takes_tools_and_to_keep_nothing(talk, wire, name, path):
    turn = talk(f"openai:{name}", [AVOID_ACER, PROSE]).say(VAGUE)

    assert (wants(turn), turn.usage.fallbacks) == ({"no Acer"}, [])
    assert {(request["path"], request["body"].get("store")) for request in wire.requests} == {(path, False)}


def asked(wire, model, **settings):
    """The path and the body of one request with tools."""
    wire.steps = [[SEARCH]]
    models = providers.open_models(model, None, load_settings(**settings))
    assert models.ask([HumanMessage("laptops")], providers.TurnBudget(60), tool_schemas()[:1]).tool_calls
    return wire.requests[-1]["path"], wire.requests[-1]["body"]


def test_every_model_that_openais_library_lists_for_responses_alone_goes_there():
    names = get_args(get_args(ResponsesModel)[-1])

    assert "o3-pro" in names and all(map(needs_responses, names))


@pytest.mark.usefixtures("as_openai_itself")
@pytest.mark.parametrize(
    ("name", "wanted", "effort"),
    [
        ("o3-pro", None, "low"),
        ("o3-pro", "none", "low"),
        ("o3-deep-research", "high", None),
        ("gpt-5-mini", None, "low"),
        ("gpt-5-mini", "none", "minimal"),
        ("gpt-5-pro-2025-10-06", None, "high"),
        ("gpt-5.1-codex", None, "low"),
        ("gpt-5.4-mini-2026-03-17", None, "none"),
        ("gpt-5.4-mini", "max", "xhigh"),
        ("gpt-5.5-pro", None, "medium"),
        ("gpt-5.6-terra", None, "low"),
        ("gpt-5.6-terra", "high", "high"),
        ("gpt-6-astra", "none", "low"),
        ("gpt-daybreak-blue-latest", None, "low"),
        ("gpt-9-unreleased", None, "low"),
        ("ft:o4-mini-2025-04-16:shop::1", None, "low"),
    ],
)
def test_a_reasoning_model_is_sent_the_nearest_effort_that_it_takes(wire, name, wanted, effort):
    path, body = asked(wire, f"openai:{name}", reasoning_effort=wanted)

    assert (path, body.get("reasoning", {}).get("effort")) == ("/v1/responses", effort)


@pytest.mark.usefixtures("as_openai_itself")
@pytest.mark.parametrize("name", ["gpt-4o-mini", "gpt-5.2-chat-latest", "ft:gpt-4.1-2025-04-14:shop::1"])
def test_a_model_that_takes_no_effort_is_sent_none(wire, name):
    path, body = asked(wire, f"openai:{name}", reasoning_effort="high")

    assert path == "/v1/chat/completions" and "reasoning_effort" not in body


def test_another_server_is_sent_only_the_effort_that_the_operator_sets(wire, monkeypatch):
    assert "reasoning_effort" not in asked(wire, "openai:gpt-5-pro")[1]
    monkeypatch.setenv("SHELFTALK_REASONING_EFFORT", "low")
    path, body = asked(wire, "openai:gpt-5-pro")

    assert (path, body["reasoning_effort"]) == ("/v1/chat/completions", "low")


def test_a_gateway_to_openai_is_asked_as_openai_is(wire):
    path, body = asked(wire, "openai:o3-pro", openai_gateway=True)

    assert (path, body["reasoning"], body["store"]) == ("/v1/responses", {"effort": "low"}, False)


@pytest.mark.parametrize(("host", "is_openai"), [("eu.api.openai.com", True), ("api.openai.com.example", False)])
def test_openais_own_address_is_known_when_it_is_spelled_out(monkeypatch, host, is_openai):
    monkeypatch.setenv("OPENAI_BASE_URL", f"https://{host}/v1")
    never_called = providers.VENDORS["openai"].chat("o3-pro", SecretStr(KEY), load_settings())

    assert never_called.use_responses_api == is_openai


@pytest.mark.parametrize("name", ["gemini-flash-latest", "models/gemini-pro-latest", "gemini-3-flash"])
def test_gemini_is_left_its_own_temperature(wire, name):
    assert "temperature" not in asked(wire, f"google_genai:{name}")[1]["generationConfig"]


@pytest.mark.usefixtures("as_openai_itself")
def test_an_incomplete_response_is_not_shown(talk):
    assert talk("openai:gpt-5.6-sol", [[SEARCH], Cut("Here are some")]).say("laptops").usage.fallbacks == ["write"]


@pytest.mark.usefixtures("as_openai_itself")
def test_openais_encrypted_reasoning_goes_back_before_the_call_that_it_led_to(talk, wire):
    talk("openai:gpt-5.6-sol", [Reasoned([SEARCH], "c2VhbGVk"), reply(PROSE)]).say("laptops")
    first, second = (request["body"] for request in wire.requests)
    reasoning, call, result = second["input"][-3:]

    assert first["include"] == second["include"] == ["reasoning.encrypted_content"]
    assert (reasoning["type"], reasoning["encrypted_content"]) == ("reasoning", "c2VhbGVk")
    assert (call["type"], result["type"], result["call_id"]) == ("function_call", "function_call_output", "call_0")


def test_geminis_thought_signature_goes_back_on_the_part_that_had_it(talk, wire):
    talk("google_genai:gemini-3-flash", [Reasoned([*AVOID_ACER, SEARCH], "c2lnbmVk"), reply(PROSE)]).say(VAGUE)
    *_, calls, results = wire.requests[1]["body"]["contents"]

    assert [part.get("thoughtSignature") for part in calls["parts"]] == ["c2lnbmVk", None]
    assert [part["functionResponse"]["name"] for part in results["parts"]] == ["avoid", "search"]


@pytest.mark.usefixtures("as_openai_itself")
def test_a_second_model_takes_over_in_mid_loop_without_the_firsts_reasoning(talk, wire):
    steps = [Reasoned(AVOID_ACER, "c2VhbGVk"), Failure(400), reply(PROSE)]
    turn = talk("openai:gpt-5.6-sol", steps, fallback_model="google_genai:gemini-3-flash").say(VAGUE)
    calls = wire.requests[-1]["body"]["contents"][-2]["parts"]

    assert (turn.lead, wants(turn)) == (PROSE, {"no Acer"}) and b"c2VhbGVk" not in wire.requests[-1]["raw"]
    assert calls[0]["thoughtSignature"]  # Gemini 3 refuses a call with none, so the client sends a stand-in


def test_another_server_is_sent_plain_chat_completions(talk, wire):
    talk("openai:gpt-5.6-terra", [PROSE]).say("laptops")

    assert wire.requests[0]["path"] == "/v1/chat/completions" and "store" not in wire.requests[0]["body"]


def test_the_second_model_takes_over(talk, wire):
    turn = talk(OPENAI, [Failure(503), Failure(503), AVOID_ACER, PROSE], fallback_model=GEMINI).say(VAGUE)

    assert ["gemini" in request["path"] for request in wire.requests] == [False, False, True, True]
    assert (wants(turn), turn.usage.fallbacks) == ({"no Acer"}, [])


def test_a_thread_changes_provider_between_turns(talk, wire):
    chat = talk(OPENAI, [AVOID_ACER, PROSE, [SEARCH], PROSE])
    chat.say(VAGUE)
    chat.assistant.send("under $900", chat.thread, model=GEMINI)
    turn = chat.assistant.send("16GB", chat.thread, model="none")

    assert ["gemini" in request["path"] for request in wire.requests] == [False, False, True, True]
    assert wants(turn) == {"no Acer", "up to $900", "at least 16 GB RAM"}


@pytest.mark.parametrize(
    ("model", "failure", "variable"),
    [
        (OPENAI, Failure(401, f"Incorrect API key provided: {KEY}"), "OPENAI_API_KEY"),
        (GEMINI, Failure(400, f"API key not valid. {KEY}"), "GOOGLE_API_KEY"),
    ],
)
def test_a_rejected_key_is_named_and_never_shown(wire, tmp_path, model, failure, variable):
    # A store of its own: reading a database as a plain file would drop the locks of this process's open connections.
    import_catalog([{"title": "Mug", "price": 5}], tmp_path)
    wire.steps = lambda _: failure
    result = shelftalk("chat", "--json", "--store", tmp_path, "--model", model, stdin=b'{"message": "under $9"}\n' * 2)

    assert variable.encode() in result.stderr
    assert all(json.loads(line)["products"] for line in result.stdout.splitlines())
    assert len(wire.requests) == 1
    assert KEY.encode() not in b"".join(
        [result.stdout, result.stderr, *(f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())]
    )


@pytest.mark.parametrize(
    ("model", "complaint"), [(OPENAI, "OPENAI_API_KEY"), (GEMINI, "GOOGLE_API_KEY"), ("gpt", "openai:NAME")]
)
def test_a_missing_key_or_an_unknown_model_is_refused(laptop_store, model, complaint):
    with pytest.raises(ShelftalkError, match=complaint):
        Assistant(laptop_store, model=model)


def vectors(body):
    if "requests" in body:
        return {"embeddings": [{"values": [1.0, 0.0]} for _ in body["requests"]]}
    return {"data": [{"index": n, "embedding": [1.0, 0.0]} for n, _ in enumerate(body["input"])]}


@either
@pytest.mark.parametrize("fault", [Failure(429, retry_after=3), Failure(503), DROP])
def test_embedding_waits_out_a_passing_fault_and_repeats_only_what_failed(wire, slept, model, fault):
    wire.steps = lambda body: fault if len(wire.requests) == 2 else vectors(body)
    embedded = providers.open_embeddings(*model.split(":"))([f"mug {n}" for n in range(250)])
    sizes = [len(request["body"].get("requests") or request["body"]["input"]) for request in wire.requests]

    assert (len(embedded), sizes, len(slept)) == (250, [100, 100, 100, 50], 1)


@pytest.mark.parametrize(
    ("model", "answer", "complaint"),
    [
        (OPENAI, NO_CREDIT, "quota"),
        (GEMINI, DAY_IS_SPENT, "quota"),
        (f"{GEMINI}#query", Failure(402), "credit"),
        ("google_genai:gemini-embedding-2#query", Failure(400, fields={"status": "FAILED_PRECONDITION"}), "region"),
        (OPENAI, Failure(401, KEY), "OPENAI_API_KEY"),
        (GEMINI, Failure(429, retry_after=30), "HTTP 429"),
        (GEMINI, {"embeddings": []}, "0 vectors"),
    ],
)
def test_a_query_that_cannot_be_embedded_fails_at_once_and_says_why(wire, slept, model, answer, complaint):
    wire.steps = lambda _: answer
    with pytest.raises(EmbeddingError, match=complaint) as raised:
        providers.open_embeddings(*model.split(":"))(["mug"])

    assert len(wire.requests) == 1 and KEY not in str(raised.value)


def test_one_entry_adds_a_provider(laptop_store, monkeypatch):
    monkeypatch.setitem(
        providers.VENDORS, "third", providers.Vendor("THIRD_KEY", lambda *_: ScriptedModel(write=[PROSE]))
    )
    monkeypatch.setenv("THIRD_KEY", KEY)

    with Assistant(laptop_store, model="third:small") as assistant:
        assert assistant.send("laptops").reply.startswith(PROSE)
    with pytest.raises(ShelftalkError, match="third:NAME"):
        Assistant(laptop_store, model="fourth:small")
    with pytest.raises(EmbeddingError, match="no embeddings"):
        providers.open_embeddings("third", "small")


def test_no_provider_is_imported_without_a_model(laptop_store):
    code = f"import sys, shelftalk; shelftalk.Assistant({str(laptop_store)!r}).send('hi'); print(sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)

    assert "'langchain_openai'" not in loaded and "'langchain_google_genai'" not in loaded
