import asyncio
import os
import sys

import httpx
import pytest
from conftest import GEAR
from mcp import Client, StdioServerParameters
from servers import serving

from shelftalk import import_catalog, list_orders


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    (folder / "policies.md").write_text("# Returns\n\nSend anything back within 30 days.")
    import_catalog(GEAR, folder, policies=folder / "policies.md")
    return folder


@pytest.fixture(scope="module")
def url(store):
    with serving("--store", store) as server:
        yield f"{server.url}/mcp"


def with_tools(server, use, **options):
    async def run():
        async with Client(server, **options) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return {"error": result.content[0].text} if result.is_error else result.structured_content

            await use(call)

    asyncio.run(run())


@pytest.mark.parametrize("transport", ["http", "legacy http", "stdio"])
def test_search_refinement_cart_and_checkout(store, url, transport):
    async def shop(call):
        thread = {"thread_id": (await call("search_products", query="helmets", exclude_brands=["Vantor"]))["thread_id"]}
        found = await call("search_products", query="size M", max_price=100, **thread)
        assert (found["total"], found["products"][0]["id"]) == (1, "shell")
        await call("add_to_cart", product_id="shell", variant_id=found["products"][0]["variant_id"], **thread)
        summary = await call("start_checkout", **thread)
        assert (await call("get_cart", **thread))["cart"]["subtotal"] == 99 and summary["order"] is None
        done = [await call("complete_checkout", summary_id=summary["summary_id"], **thread) for _ in range(2)]
        assert done[0]["order"] == done[1]["order"] and done[0]["order"]["total"] == 99

    before, command = len(list_orders(store)), ["-m", "shelftalk", "mcp", "--store", str(store)]
    stdio = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    with_tools(stdio if transport == "stdio" else url, shop, **({"mode": "legacy"} if "legacy" in transport else {}))

    assert len(list_orders(store)) == before + 1


def test_only_completing_the_summary_that_was_given_orders(store, url):
    async def shop(call):
        added = await call("add_to_cart", product_id="mitt", variant_id="mitt-M-Black")
        thread = {"thread_id": added["thread_id"]}
        summary = await call("start_checkout", **thread)
        for query in ("yes", "check out. yes", "add the first one"):
            await call("search_products", query=query, **thread)
        assert (await call("complete_checkout", summary_id="guess", **thread))["order"] is None
        import_catalog([{"sku": "mitt-M-Black", "price": 45}], store, merge=True)
        again = await call("complete_checkout", summary_id=summary["summary_id"], **thread)
        assert (again["order"], again["cart"]["subtotal"]) == (None, 45)
        assert again["summary_id"] not in ("", summary["summary_id"])

    before = len(list_orders(store))
    with_tools(url, shop)

    assert len(list_orders(store)) == before


def test_reading_tools_and_their_refusals(url):
    async def ask(call):
        assert (await call("look_up_policy", question="can I return it?"))["sources"][0]["title"] == "Returns"
        assert (await call("get_product", product_id="mitt"))["options"]["size"] == ["S", "M", "L", "XL"]
        assert (await call("compare_products", product_ids=["dome", "crest"]))["comparison"]["rows"]
        assert (await call("search_products", query="helmets under $90", max_price=500))["total"] == 1
        for near in ("Vantor Helmets Inc", "vantr"):
            assert (await call("search_products", query="helmets", exclude_brands=[near]))["total"] == 2
        first = await call("search_products", query="gloves in size M, not red", limit=1)
        thread = {"thread_id": first["thread_id"]}
        second = await call("search_products", query="gloves in size M, not red", limit=1, more=True, **thread)
        pair = [own["products"][0] for own in (first, second)]
        compared = await call("compare_products", product_ids=[card["id"] for card in pair], **thread)
        assert {card["variant_id"] for card in compared["products"]} == {"mitt-M-Black", "liner-M-Grey"}
        assert "no such product" in (await call("get_product", product_id="ghost"))["error"]
        assert "no such product" in (await call("add_to_cart", product_id="ghost", variant_id="ghost"))["error"]
        assert "no such variant" in (await call("add_to_cart", product_id="mitt", variant_id="ghost"))["error"]
        assert "did not issue" in (await call("get_cart", thread_id="a1"))["error"]

    with_tools(url, ask)


def test_the_tools_that_remove_or_order_say_so(url):
    async def listed():
        async with Client(url) as client:
            return (await client.list_tools()).tools

    destructive = {tool.name for tool in asyncio.run(listed()) if tool.annotations.destructive_hint}

    assert destructive == {"set_quantity", "complete_checkout"}


def test_a_client_that_listens_for_changes_cannot_keep_the_server_from_stopping(store):
    version, method = "2026-07-28", "subscriptions/listen"
    meta = {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}
    params = {"_meta": meta, "notifications": {"toolsListChanged": True}}
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {"accept": "application/json, text/event-stream", "mcp-protocol-version": version, "mcp-method": method}

    with serving("--store", store) as server, httpx.stream("POST", f"{server.url}/mcp", json=request, headers=headers):
        server.terminate()
        server.wait(20)


def test_a_tool_with_no_wrapper_is_served_from_the_registry(url):
    async def shop(call):
        thread = {"thread_id": (await call("avoid", attribute="brand", values=["Kestrel"]))["thread_id"]}
        await call("require", attribute="price", op="at_most", amount=50, **thread)
        found = await call("search_products", **thread)
        assert {own["id"] for own in found["products"]} == {"mitt", "liner", "wax"}
        assert "Norrik and Vantor" in (await call("list_choices", attribute="brand", **thread))["message"]
        assert "not in the list" in (await call("require", attribute="heft", amount=1, **thread))["error"]

    with_tools(url, shop)


def test_an_agent_can_ask_of_a_listing_exclude_an_allergen_and_plan_a_set(url):
    async def shop(call):
        told = await call("ask_about_product", product_id="wax", contains=["almond"])
        assert "doesn't say" in told["message"] and not told["evidence"]
        thread = {"thread_id": (await call("avoid_ingredient", values=["latex"], is_an_allergy=True))["thread_id"]}
        planned = await call(
            "plan_set", needs=[{"category": "Gloves", "max_price": 50}, {"category": "Helmets"}], **thread
        )
        first, second = planned["sets"][0]["products"]
        assert first["price"] <= 50 and first["unmet"]
        hidden = await call("hide_product", product_id=second["id"], **thread)
        assert any(own["text"].startswith("not the") for own in hidden["preferences"])

    with_tools(url, shop)
