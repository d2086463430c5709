"""One folder for each method: its public functions, search, tests and result."""
