"""The one kind of error that is meant for users, and the phrases that it is made of."""


class Phrase:
    """Words that either language can fill in. `key` names the template in the catalogue."""

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key = key
        self.fields = fields


class UserError(Phrase, Exception):
    """Something that the user can put right."""
