"""From a message to commands, by the rules or by a model; and from commands to tool calls."""
