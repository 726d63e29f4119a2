"""Measurements that a merchant can run."""
