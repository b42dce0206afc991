"""From outputs and facts to a verdict, with the evidence for it."""
