"""Having a model judge pages: it scores plain-language checks.

`audit` tests the judge itself. The gate reads the stored results, and never imports this package.
"""
