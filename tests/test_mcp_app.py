"""The cards and the cart in a host that follows MCP Apps: a sandboxed frame, which can fetch nothing."""

import httpx
from browsing import press, watched
from playwright.sync_api import expect

HOST = """([html, result]) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc: html, width: 340 });
  const send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  window.said = [];
  addEventListener("message", async ({ data: { id, method, params } }) => {
    if (method === "ui/notifications/initialized") send({ method: "ui/notifications/tool-result", params: result });
    if (method === "ui/notifications/size-changed") frame.height = params.height;
    if (method === "ui/message") said.push(params.content[0].text);
    if (id) send({ id, result: method === "tools/call" ? await rpc(method, params) : {} });
  });
  document.body.append(frame);
}"""


def test_a_search_is_drawn_and_fills_the_agents_cart(browser, url, shop_site):
    def rpc(method, params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return httpx.post(f"{url}/mcp", json=body, headers={"accept": "application/json, text/event-stream"}).json()[
            "result"
        ]

    search = next(own for own in rpc("tools/list", {})["tools"] if own["name"] == "search_products")
    (resource,) = rpc("resources/read", {"uri": search["_meta"]["ui"]["resourceUri"]})["contents"]
    found = rpc("tools/call", {"name": "search_products", "arguments": {"query": "helmets"}})
    assert (resource["mimeType"], resource["_meta"]["ui"]["csp"]) == (
        "text/html;profile=mcp-app",
        {"resourceDomains": [shop_site[1]]},
    )
    assert "Dome Helmet" in found["content"][0]["text"]

    with watched(browser) as page:
        page.expose_function("rpc", rpc)
        page.evaluate(HOST, [resource["text"], found])
        app = page.frame_locator("iframe")
        press(app, "Choose options: Shell Helmet")
        app.get_by_role("radio", name="M").check()
        press(app.get_by_role("dialog"), "Add to cart")
        press(app, "Cart 1")
        press(app, "One more")
        expect(app.locator("#count")).to_have_text("2")
        press(app, "Check out")
        page.wait_for_function("said[0] === 'Check out'")

    cart = rpc("tools/call", {"name": "get_cart", "arguments": {"thread_id": found["structuredContent"]["thread_id"]}})
    assert cart["structuredContent"]["cart"]["subtotal"] == 198
