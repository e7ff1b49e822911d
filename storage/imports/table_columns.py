"""Which column of a table holds what, by the columns' names and by their first values."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from ...core.errors import UserError
from ..files.spreadsheets import column_key
from . import column_values
from .dates import zone_named

# For each field, the likeliest name first, as `column_key` writes it.
_NAMES = {
    "text": """fulltext extendedtweetfulltext tweettext posttext tweetcontent rawcontent text tweet
        recordtext ツイート本文 ポスト本文 ポストのテキスト 投稿本文 投稿内容 ツイート内容
        ポスト内容 ツイートテキスト 投稿テキスト 投稿文 本文 テキスト content postcontent
        postmessage message messagetext statustext tweetbody body embeddedtext caption post tweets
        status comment toot メッセージ 内容 発言内容 発言 ツイート ポスト 投稿 つぶやき コメント
        キャプション description title タイトル""",
    "ts": """ts createdat tweetcreatedat postcreatedat recordcreatedat datetime timestamp
        postedat publishedat publishtime published createdtime creationtime datecreated created
        tweetedat dateandtime postdatetime posted 投稿日時 ツイート日時 ポスト日時 作成日時
        発言日時 送信日時 公開日時 日時 タイムスタンプ""",
    "date": """date postdate tweetdate dateposted createddate postcreateddate publisheddate day
        投稿日 ツイート日 日付 年月日 作成日 公開日""",
    "time": "time posttime tweettime postcreatedtime 投稿時刻 投稿時間 ツイート時間 時刻 時間",
    "zone": "timezone tz zone utcoffset タイムゾーン",
    "id": """idstr tweetidstr tweetid statusid postid ツイートid ポストid 投稿id messageid id
        uri""",
    "url": """permalink tweetpermalink tweeturl tweetlink posturl postlink statusurl
        ツイートの固定リンク ポストの固定リンク ポストのリンク ツイートurl ポストurl 投稿url
        固定リンク パーマリンク twitterurl url link リンク""",
    "user": """screenname userscreenname authorscreenname authorusername userusername
        authorhandle userhandle handle accountacct acct accountusername スクリーンネーム
        スクリーン名 username user fromuser author account ユーザー名 ユーザ名 ユーザーネーム
        アカウント名 アカウント ユーザー ユーザ 投稿者 発言者 送信者 poster postedby sender from
        tweetedby writtenby createdby sentby twitterhandle twitteruser twitterusername tweeter
        writer ハンドル ハンドルネーム""",
    "user_id": """useridstr userid authorid accountid fromuseridstr ユーザーid ユーザid
        アカウントid 投稿者id""",
    "name": """displayname authordisplayname userdisplayname authorname fullname name
        accountname nickname 表示名 投稿者名 名前 氏名 ニックネーム""",
    "tags": "tags hashtags entitieshashtags hashtag tag topics ハッシュタグ タグ",
    "channel": "channel channelname チャンネル チャンネル名",
    "reactions": """likecount likescount publicmetricslikecount favoritecount favouritecount
        nlikes numlikes likes like favorites favourites favs reactioncount reactionscount
        reactions いいね数 いいねの数 いいね お気に入り数 リアクション数 リアクション""",
    "thread": """conversationidstr conversationid threadid inreplytostatusidstr inreplytostatusid
        inreplytotweetid inreplytoid replytostatusid referencedtweetsrepliedtoid
        referencedpostsrepliedtoid thread 会話id スレッドid 返信先id""",
    "link_title": "linktitle cardtitle urltitle リンクタイトル",
    "network": "network platform sns ネットワーク プラットフォーム",
    "repost": """isretweet isrepost isreblog retweet repost tweettype posttype type 種別 種類
        投稿種別 ツイート種別""",
    "repost_of": """retweetedstatusid retweetedstatusidstr referencedtweetsretweetedid retweetid
        retweetedtweetid retweetedid reblogid referencedpostsrepostedid""",
    "visibility": "visibility privacy 公開範囲 公開設定",
    "private": "protected isprotected userprotected authorprotected isprivate private localonly",
    "bot": "isbot accountbot bot",
}
NAMES = {field: names.split() for field, names in _NAMES.items()}
TIMES = ("ts", "date", "time")
AUTHORS = ("user", "user_id", "name", "url")
_PROFILE_FIELDS = re.compile("follow|friends|profile|^bio|フォロ|自己紹介|プロフィール")
_X_ID_NAMES = re.compile(r"tweet|ツイート|ポスト", re.I)

_BRACKETS = re.compile(r"[(\[【](.*?)[)\]】]")
_ZONE_WORD = re.compile(r"(?<![a-z])(?:utc|gmt|jst)(?![a-z])(?: ?[+-][\d:]+)?|日本時間", re.I)


@dataclass(frozen=True)
class Columns:
    """The place of each field that a table has, and what its first rows show about them."""

    header: Sequence[str]
    places: Mapping[str, int]
    zone: tzinfo | None  # named in the header, as in `Date (UTC)`
    short_text: int | None  # where the text is, if the column of full texts has only the long ones
    has_x_ids: bool  # by the name of the id column
    has_exact_ids: bool  # no spreadsheet rounded them, so one that ends in zeros is true
    has_timed_ids: bool  # the ids or links can stand in for a column of times

    @classmethod
    def of(
        cls, header: Sequence[str], chosen: Mapping[str, str], sample: Sequence[Sequence[str]] = ()
    ) -> "Columns":
        """`chosen` gives a column's name or position by field, and overrules what is recognised.

        `sample` is the first rows. A name proposes a column, and its values can rule it out.
        """
        keys = [_key(name) for name in header]
        places = {
            field: place
            for field, column in chosen.items()
            if (place := _chosen_place(header, column)) is not None
        }
        overruled = {*chosen, *(TIMES if "ts" in chosen else ())}
        if "date" in chosen:
            overruled.add("ts")
        for field in NAMES:
            named = [] if field in overruled else _named_places(field, keys, places)
            if (place := column_values.best_place(field, named, sample)) is not None:
                places[field] = place
        places |= column_values.unnamed_places(header, sample, places, overruled)

        def values_of(field: str) -> Sequence[str]:
            return column_values.filled(sample, places[field]) if field in places else ()

        has_x_ids = "id" in places and _X_ID_NAMES.search(header[places["id"]]) is not None
        from_x = column_values.are_snowflakes(values_of("id"))
        x_links = column_values.are_x_links(values_of("url"))
        is_profile = from_x or x_links or any(map(_PROFILE_FIELDS.search, keys))
        recognised = keys[places["text"]] if "text" in places.keys() - chosen.keys() else ""
        if is_profile and recognised == "description":  # X's name for an author's profile
            del places["text"]
        others = _named_places("text", keys, places)
        is_full = "text" in places and keys[places["text"]].endswith("fulltext")
        zones = (_zone(header[places[field]]) for field in TIMES if field in places)
        return cls(
            header,
            places,
            zone=next(filter(None, zones), None),
            short_text=next((p for p in others if is_full and keys[p] in ("text", "tweet")), None),
            has_x_ids=has_x_ids,
            has_exact_ids=column_values.are_exact(values_of("id")),
            has_timed_ids=x_links or (has_x_ids and from_x),
        )

    def check(self, chosen: Mapping[str, str]) -> None:
        """Raise unless posts can be read with these columns."""
        found = [name[:40] for name in self.header if name][:30]
        if missing := [name for field, name in chosen.items() if field not in self.places]:
            raise UserError("files.no_column", missing=missing, found=found)
        if "text" not in self.places:
            raise UserError("imports.no_column", field="text", found=found)
        if self.places.keys().isdisjoint(TIMES) and not self.has_timed_ids:
            raise UserError("imports.no_column", field="ts", found=found)

    def names(self) -> dict[str, str]:
        return {field: self.header[place] for field, place in self.places.items()}


def header_score(row: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How many fields a row names, if it is taken as the header."""
    wanted = {column_key(column) for column in chosen.values() if not column.isdecimal()}
    keys = {_key(cell) for cell in row}
    named = sum(not keys.isdisjoint(names) for names in NAMES.values())
    return named + sum(column_key(cell[:100]) in wanted for cell in row if wanted)


def chosen_columns(choices: Iterable[str]) -> dict[str, str]:
    """Column names or positions by field, from `text=Body` or `text=4,user=Who`."""
    chosen = {}
    for choice in choices:
        for pair in re.split(r",(?= ?\w+=)", choice):
            field, _, column = (part.strip() for part in pair.partition("="))
            if field.lower() not in NAMES or not column:
                raise UserError("imports.bad_map", value=pair, fields=list(NAMES))
            chosen[field.lower()] = column
    return chosen


def _chosen_place(header: Sequence[str], column: str) -> int | None:
    """A number is a position, counted from 1, unless a column has it as its name."""
    keys = [column_key(name) for name in header]
    if column_key(column) in keys:
        return keys.index(column_key(column))
    positions = [str(position) for position in range(1, len(header) + 1)]
    return positions.index(column) if column in positions else None


def _named_places(field: str, keys: Sequence[str], taken: Mapping[str, int]) -> list[int]:
    """The free columns that have one of the field's names, the likeliest first."""
    named = (keys.index(name) for name in NAMES[field] if name in keys)
    return [place for place in named if place not in taken.values()]


@lru_cache(maxsize=4_096)
def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name[:100])
    return column_key(_ZONE_WORD.sub("", _BRACKETS.sub("", name)))


def _zone(name: str) -> tzinfo | None:
    name = unicodedata.normalize("NFKC", name)
    for candidate in _BRACKETS.findall(name) + _ZONE_WORD.findall(name):
        with suppress(UserError):
            return zone_named(candidate)
    return None
