"""A data set to hand to others: three splits in three formats, with a card and checksums."""
