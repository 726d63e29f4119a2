"""Checks a model's reply against what the tools returned."""
