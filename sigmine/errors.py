"""The errors that sigmine raises on purpose. Each message is written for the end user."""


class SigmineError(Exception):
    """Base class of the errors below."""


class DataError(SigmineError):
    """An input cannot be read, or an output cannot be written."""


class OptionError(SigmineError, ValueError):
    """An option is impossible, alone or with the other options or the data."""


class ResourceError(SigmineError):
    """The job does not fit in memory, or the cluster cannot run it."""
