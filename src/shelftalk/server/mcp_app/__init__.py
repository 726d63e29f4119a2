"""The web chat's cards and cart, for MCP hosts that can show them."""
