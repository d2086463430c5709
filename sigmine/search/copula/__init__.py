"""The search behind `ctarone`: sets of features whose product of ranks differs by class."""
