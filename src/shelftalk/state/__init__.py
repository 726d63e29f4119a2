"""Pure types and reducers: the ledger, the commands and the Turn."""
