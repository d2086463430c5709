"""The compiled searches, and the runners that spread their tasks."""
