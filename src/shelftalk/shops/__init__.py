"""Live shops: their catalogs, checkouts and orders. To add a platform, see `platform.py`."""
