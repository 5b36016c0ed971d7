"""Games of lands and spells that differ only in cost: solved in closed form, or sampled."""
