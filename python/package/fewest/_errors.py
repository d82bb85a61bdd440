"""The exceptions. A limit is not bad input, and neither of them means "unsolvable"."""


class PuzzleError(ValueError):
    """Bad input. It prints as the command line's message, with the line at fault and a hint."""

    def __init__(
        self,
        text: str,
        message: str,
        hint: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(text, message, hint, line, column)
        self.message = message
        self.hint = hint
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return str(self.args[0])


class LimitError(RuntimeError):
    """A search ran out of time or memory, in a method whose result could not say so."""

    def __init__(self, message: str, limit: str, lower_bound: int = 0) -> None:
        super().__init__(message, limit, lower_bound)
        self.limit = limit
        """`"time"` or `"memory"`."""
        self.lower_bound = lower_bound
        """No solution costs less."""

    def __str__(self) -> str:
        return str(self.args[0])
