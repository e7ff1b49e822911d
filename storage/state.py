"""The keys of the `state` table, which `Store.get` and `Store.put` read and write as JSON."""

from enum import StrEnum, unique


@unique
class StateKey(StrEnum):
    """The strings are in users' databases: never change one."""

    # Random strings that change with a table, so that each process knows when to read it again.
    DECISIONS_REVISION = "decisions.revision"
    DICTIONARY_REVISION = "dictionary.revision"

    # Requests to the server.
    TRAINING_REQUESTED = "training requested"  # when; null once it is met
    NEWLY_HIDDEN = "channels hidden since training"  # a list of ids, emptied with that request
    JOIN_ALL = "joining every channel"  # true until the bot has joined them

    # What the server knows of Slack.
    TEAM = "slack workspace"  # the id of the one workspace that this database serves
    LISTED_TEAM = "team of Slack's channel list"  # the id of the workspace last listed
    JOINED_CHANNELS = "channels ever joined"  # a list of ids
    LAST_EVENT = "last event"  # when one last arrived
    UNINSTALLED = "uninstalled"  # true once Slack has revoked the app

    # The weekly digest.
    LAST_RUN = "last weekly run"  # {"due": when it was due, "covered": where the next one starts}
    DIGEST_NARROWED = "digest narrowed"  # true if the last one drew only on its own channel
