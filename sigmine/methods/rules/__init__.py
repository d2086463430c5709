"""Association rules: mine, holdout, evaluate, apply and explain."""
