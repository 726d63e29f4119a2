"""`shelftalk serve`: the web chat, its API, MCP and UCP, all over one `Storefront`."""
