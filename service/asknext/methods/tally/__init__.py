"""A rule that adds up evidence, where a tree would need a branch for each combination of it."""
