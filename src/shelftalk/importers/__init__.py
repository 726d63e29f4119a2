"""From a merchant's files to products.

A container (CSV, XLSX, JSON…) gives rows. A format (Shopify, Magento, a plain table…) gives them their meaning, one
variant at a time. Staging groups those on disk, and loading writes the catalog.
"""
