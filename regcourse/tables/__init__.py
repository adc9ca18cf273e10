"""A learner's own table: reading it, and choosing λ for it. The teaching core never imports this package."""
