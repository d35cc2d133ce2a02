"""The one way in which the format says no."""


class Refusal(Exception):
    """An input that the format refuses, with its code and its subject, if it has one."""

    def __init__(self, code: str, *subject: str) -> None:
        super().__init__(code, *subject)
        self.code = code
        self.subject = subject

    def behind(self, prefix: str) -> "Refusal":
        """Return the same refusal with a prefix before its code (G5, D6)."""
        return Refusal(prefix + self.code, *self.subject)
