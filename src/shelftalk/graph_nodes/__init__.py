"""The graph's nodes, one thin file each, and the state that passes between them."""
