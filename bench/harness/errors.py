"""The two ways in which a workload can end early."""


class Unavailable(Exception):
    """An optional program or data file is absent: what needs it is skipped, with this message."""


class Failure(Exception):
    """A program that was being measured failed."""
