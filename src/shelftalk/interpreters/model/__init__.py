"""The model as interpreter and writer: what it is told, and the checks on what it sends back."""
