"""An archive from X, in today's layout or the one used until 2019. Only its posts are read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from pydantic import AliasPath, Field, ValidationError

from ...core.errors import UserError
from ..files.input_file import Folder, InputFile
from ..files.json_stream import Json
from .json_posts import read_json
from .payloads import PayloadModel, Time
from .types import Item, Options
from .x import Archive, Author

_POST_FILE = re.compile(r"(tweets?|community-tweet)(-part\d+)?\.js|\d{4}_\d\d\.js")
_POST_VARIABLE = re.compile(r"window\.YTD\.(tweets?|community_tweet)\.|Grailbird\.data\.tweets_")
_COMPANIONS = ("account.js", "user_details.js", "note-tweet.js")


class _LongText(PayloadModel):
    created_at: Time = Field(validation_alias=AliasPath("noteTweet", "createdAt"))
    text: str = Field(validation_alias=AliasPath("noteTweet", "core", "text"))


def post_files(folder: Folder) -> list[InputFile]:
    """The files of posts, if this folder is an archive or its `data` folder."""
    if not {"data", "account.js", "manifest.js", "user_details.js"} & folder.keys():
        return []
    return [source for name, source in _files(folder).items() if _POST_FILE.fullmatch(name)]


def describe(folder: Folder, options: Options) -> Archive:
    """The owner, and the whole text of the posts that `tweets.js` cuts short."""
    files = _files(folder)
    owner = Author()
    long_texts: defaultdict[int, list[str]] = defaultdict(list)
    for name in _COMPANIONS:
        json = Json.in_file(files[name]) if name in files else None
        for _, value in json.values() if json else ():
            # Posts can do without these files, and ask for an author if they have to.
            with suppress(UserError, ValidationError):
                if name == "note-tweet.js":
                    note = _LongText.model_validate(value)
                    long_texts[int(options.dates.parse(note.created_at))].append(note.text)
                elif isinstance(value, dict):
                    owner = Author.model_validate(value.get("account", value))
    return Archive(owner, long_texts)


def read_script(json: Json, options: Options, archive: Archive | None) -> Iterator[Item]:
    """One `.js` file. Taken out of its archive, it still looks for the files beside it."""
    if json.variable.startswith(("window.YTD.", "Grailbird.")):
        if not _POST_VARIABLE.match(json.variable):
            raise UserError("imports.not_x_posts")
        if archive is None:
            beside = [json.source.path.with_name(name) for name in _COMPANIONS if json.source.path]
            archive = describe(
                {p.name: InputFile.on_disk(p) for p in beside if p.is_file()}, options
            )
    yield from read_json(json, options, archive)


def _files(folder: Folder) -> dict[str, InputFile]:
    files: dict[str, InputFile] = {}
    for name, entry in folder.items():
        if isinstance(entry, InputFile):
            files[name] = entry
        elif name in ("data", "js", "tweets"):
            files |= _files(entry)
    return files
