"""From a command to tool calls. Words that point at products become ids here, once, and no tool reads them again."""

from shelftalk.interpreters.references.commands import resolve, run_commands

__all__ = ["resolve", "run_commands"]
