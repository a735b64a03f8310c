"""Plain-language checks, scored by a model. The gate reads the results and never imports this."""
