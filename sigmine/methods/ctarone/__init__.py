"""C-Tarone: combinations of continuous features that go with a class."""
