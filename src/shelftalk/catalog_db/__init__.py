"""The store's catalog in SQL: tables, migrations, the text index and queries."""
