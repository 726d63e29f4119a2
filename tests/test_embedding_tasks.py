"""Which task Gemini is asked to embed for, in a new store and in one whose vectors were made for similarity."""

import pytest
from wire import Failure, Wire

from shelftalk import Assistant, embed_catalog, import_catalog
from shelftalk.doctor import examine
from shelftalk.errors import EmbeddingError
from shelftalk.importers import vectorising

ROWS = [{"id": "u", "title": "Acme Umbrella", "price": 30}, {"id": "k", "title": "Steel Kettle", "price": 20}]
LAMP = {"id": "l", "title": "Desk Lamp", "price": 9}
TASKS = ("SEMANTIC_SIMILARITY", "RETRIEVAL")


def vectors(body):
    """Each task has a space of its own, so a query finds nothing among the vectors of another."""

    def vector(request):
        text, task = request["content"]["parts"][0]["text"].lower(), request.get("taskType", "RETRIEVAL")
        is_wet = "umbrella" in text or "drizzle" in text
        return [part * task.startswith(own) for own in TASKS for part in (float(is_wet), float(not is_wet), 0.3)]

    return {"embeddings": [{"values": vector(request)} for request in body["requests"]]}


@pytest.fixture
def wire(monkeypatch):
    with Wire(vectors) as wire:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", wire.url)
        monkeypatch.setenv("GOOGLE_API_KEY", "secret")
        monkeypatch.setenv("SHELFTALK_EMBEDDINGS", f"google_genai:m{wire.server.server_port}")
        yield wire


@pytest.fixture
def earlier_store(wire, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(vectorising, "for_documents", lambda model: model)
        import_catalog(ROWS, tmp_path)
    wire.requests.clear()
    return tmp_path


def tasks(wire):
    """Of each text that was sent since the last call."""
    sent, wire.requests = [own for request in wire.requests for own in request["body"]["requests"]], []
    return {own["content"]["parts"][0]["text"]: own.get("taskType") for own in sent}


def search(store):
    with Assistant(store) as assistant:
        return assistant.send("something for drizzle").products[0].id


def query_task(wire):
    return {task for text, task in tasks(wire).items() if "drizzle" in text}


def test_products_are_embedded_as_documents_and_a_search_as_a_query(wire, tmp_path, monkeypatch):
    import_catalog(ROWS, tmp_path)
    assert {request["path"] for request in wire.requests} == {
        f"/v1beta/models/m{wire.server.server_port}:batchEmbedContents"
    }
    assert tasks(wire) == {"Acme Umbrella": "RETRIEVAL_DOCUMENT", "Steel Kettle": "RETRIEVAL_DOCUMENT"}
    assert (search(tmp_path), query_task(wire)) == ("u", {"RETRIEVAL_QUERY"})

    assert embed_catalog(tmp_path) == 0
    monkeypatch.delenv("SHELFTALK_EMBEDDINGS")
    import_catalog([*ROWS, LAMP], tmp_path)

    assert tasks(wire) == {"Desk Lamp": "RETRIEVAL_DOCUMENT"}


def test_a_model_with_no_task_types_is_told_in_the_text(wire, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_EMBEDDINGS", f"google_genai:gemini-embedding-2-{wire.server.server_port}")
    import_catalog(ROWS, tmp_path)
    assert tasks(wire) == {"title: none | text: Acme Umbrella": None, "title: none | text: Steel Kettle": None}

    assert search(tmp_path) == "u"
    assert all(text.startswith("task: search result | query: ") for text in tasks(wire) if "drizzle" in text)


def test_earlier_vectors_are_searched_and_added_to_with_their_own_task(wire, earlier_store):
    import_catalog([*ROWS, LAMP], earlier_store)

    assert tasks(wire) == {"Desk Lamp": "SEMANTIC_SIMILARITY"}
    assert (search(earlier_store), query_task(wire)) == ("u", {"SEMANTIC_SIMILARITY"})
    assert "--afresh" in next(own.text for own in examine(earlier_store) if own.subject == "Vectors")


def test_afresh_moves_a_store_to_retrieval_whole_or_not_at_all(wire, earlier_store, monkeypatch):
    monkeypatch.setattr(vectorising, "BATCH", 1)
    wire.steps = lambda body: vectors(body) if len(wire.requests) == 1 else Failure(402)
    with pytest.raises(EmbeddingError, match="credit"):
        embed_catalog(earlier_store, afresh=True)
    wire.steps = vectors
    assert (embed_catalog(earlier_store), search(earlier_store)) == (0, "u")
    assert query_task(wire) == {"SEMANTIC_SIMILARITY"}

    assert (embed_catalog(earlier_store, afresh=True), set(tasks(wire).values())) == (2, {"RETRIEVAL_DOCUMENT"})
    assert (search(earlier_store), query_task(wire)) == ("u", {"RETRIEVAL_QUERY"})
