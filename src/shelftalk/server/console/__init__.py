"""The merchant's console, under /admin."""
