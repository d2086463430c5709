"""Settings, encoded data and rules: the plain values that every other layer passes around."""
