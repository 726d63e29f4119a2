"""From a ledger to a ranked list: conditions, relaxation, ranking and the next question."""
