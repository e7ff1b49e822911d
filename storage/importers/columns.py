"""Which column of a table holds what, by the names that collectors and people give them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache

from ...core.problems import Problem
from ..tables import column_key
from .dates import zone_named

# For each field, the likeliest name first, as `column_key` writes it.
_NAMES = {
    "text": """fulltext tweettext posttext tweetcontent rawcontent embeddedtext text tweet
        recordtext ツイート本文 ポスト本文 ポストのテキスト 投稿本文 投稿内容 ツイート内容
        ポスト内容 ツイートテキスト 投稿テキスト 投稿文 本文 テキスト content postcontent
        postmessage message messagetext body caption post tweets status comment toot メッセージ
        内容 発言内容 発言 ツイート ポスト 投稿 つぶやき コメント キャプション description title
        タイトル""",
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
        アカウント名 アカウント ユーザー ユーザ 投稿者 発言者 送信者 poster postedby sender from""",
    "user_id": """useridstr userid authorid accountid fromuseridstr ユーザーid ユーザid
        アカウントid 投稿者id""",
    "name": """displayname authordisplayname userdisplayname authorname fullname name
        accountname nickname 表示名 投稿者名 名前 氏名 ニックネーム""",
    "tags": "tags hashtags entitieshashtags hashtag tag topics ハッシュタグ タグ",
    "channel": "channel channelname チャンネル チャンネル名",
    "network": "network platform sns ネットワーク プラットフォーム",
    "repost": """isretweet isrepost isreblog retweet repost tweettype posttype type 種別 種類
        投稿種別 ツイート種別""",
    "repost_of": """retweetedstatusid retweetedstatusidstr referencedtweetsretweetedid retweetid
        retweetedtweetid retweetedid reblogid""",
    "visibility": "visibility 公開範囲",
    "bot": "isbot accountbot bot",
}
NAMES = {field: names.split() for field, names in _NAMES.items()}
TIMES = ("ts", "date", "time")

_BRACKETS = re.compile(r"[(\[【](.*?)[)\]】]")
_ZONE_WORD = re.compile(r"(?<![a-z])(?:utc|gmt|jst)(?![a-z])(?: ?[+-][\d:]+)?|日本時間", re.I)


@dataclass(frozen=True)
class Columns:
    """The place of each field that a header has."""

    header: Sequence[str]
    places: Mapping[str, int]
    zone: tzinfo | None  # named in the header, as in `Date (UTC)`

    @classmethod
    def of(cls, header: Sequence[str], chosen: Mapping[str, str]) -> "Columns":
        """`chosen` gives column names by field, and overrules what is recognised."""
        keys = [_key(name) for name in header]
        exact = [column_key(name) for name in header]
        places = {f: exact.index(k) for f, c in chosen.items() if (k := column_key(c)) in exact}
        overruled = {*chosen, *(TIMES if "ts" in chosen else ())}
        if "date" in chosen:
            overruled.add("ts")
        for field, names in NAMES.items():
            free = (keys.index(name) for name in names if name in keys)
            place = next((place for place in free if place not in places.values()), None)
            if place is not None and field not in overruled:
                places[field] = place
        zones = (_zone(header[places[field]]) for field in TIMES if field in places)
        return cls(header, places, next(filter(None, zones), None))

    def check(self, chosen: Mapping[str, str]) -> None:
        """Raise unless posts can be read with these columns."""
        found = [name[:40] for name in self.header if name][:30]
        if missing := [name for field, name in chosen.items() if field not in self.places]:
            raise Problem("files.no_column", missing=missing, found=found)
        if "text" not in self.places:
            raise Problem("importing.no_column", field="text", found=found)
        if self.places.keys().isdisjoint(TIMES):
            raise Problem("importing.no_column", field="ts", found=found)

    def names(self) -> dict[str, str]:
        return {field: self.header[place] for field, place in self.places.items()}


def chosen_columns(choices: Iterable[str]) -> dict[str, str]:
    """Column names by field, from `text=Body` or `text=Body,user=Who`."""
    chosen = {}
    for choice in choices:
        for pair in re.split(r",(?= ?\w+=)", choice):
            field, _, column = (part.strip() for part in pair.partition("="))
            if field.lower() not in NAMES or not column:
                raise Problem("importing.bad_map", value=pair, fields=list(NAMES))
            chosen[field.lower()] = column
    return chosen


@lru_cache(maxsize=4_096)
def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name[:100])
    return column_key(_ZONE_WORD.sub("", _BRACKETS.sub("", name)))


def _zone(name: str) -> tzinfo | None:
    name = unicodedata.normalize("NFKC", name)
    for candidate in _BRACKETS.findall(name) + _ZONE_WORD.findall(name):
        with suppress(Problem):
            return zone_named(candidate)
    return None
