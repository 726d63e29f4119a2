"""What the assistant can do. A tool takes typed arguments and returns typed results: it reads and writes no prose."""
