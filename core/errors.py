"""The one kind of error that is meant for users."""


class UserError(Exception):
    """Something that the user can put right. `key` names its wording in the catalogue."""

    def __init__(self, key: str, /, **fields: object) -> None:
        super().__init__(key)
        self.key = key
        self.fields = fields
