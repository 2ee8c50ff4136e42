"""The one exception that stops a command with exit status 2."""


class WirepactError(Exception):
    """The command could not run. It names the place, the cause and the remedy."""

    def __init__(
        self, cause: str, *, remedy: str = "", file: object = "", line: int = 0
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = str(file)
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        text = f"{place}: {self.cause}" if place else self.cause
        return f"{text} {self.remedy}".rstrip()
