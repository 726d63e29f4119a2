"""What a merchant does with their assistant: watch it, teach it, and see to its orders. Start at `api.py`."""
