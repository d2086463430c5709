"""What each command can be told. Cheap to import."""
