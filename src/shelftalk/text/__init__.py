"""Words, units, amounts and packs: what text means, in any catalog."""
