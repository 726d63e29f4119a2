"""From the tools' results to words."""
