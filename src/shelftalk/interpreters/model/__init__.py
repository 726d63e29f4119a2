"""The second interpreter and the writer: a language model, with everything that it sends back checked."""
