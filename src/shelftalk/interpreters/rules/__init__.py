"""The rule interpreter: tokenise, tag, and compose by clause into commands."""
