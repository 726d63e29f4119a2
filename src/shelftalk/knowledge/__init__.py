"""What shelftalk knows before it sees a catalog: words, units and domain packs, all from data files."""
