"""Turns of phrase, in English and Japanese, that show what a sentence is doing.

They are about announcing, asking and answering in general, and name no subject.
"""

import re


def _cue(english: str, japanese: str) -> re.Pattern[str]:
    """English alternatives match as whole words, with `~` for a space; Japanese ones anywhere."""
    words = english.replace("~", r"\ ")
    return re.compile(rf"\b(?:{words})\b|{japanese}", re.IGNORECASE | re.VERBOSE | re.ASCII)


RELEASE = _cue(
    r"""released | launch(?:ed|ing)(?!~(?:from|by|with)) | published | shipped
    | announc(?:e|ed|es|ing|ement) | introducing | (?:is|are)~(?:now~)?(?:out|live)(?!~of)
    | now~(?:available|open|on|supports?) | (?:is|are|can)~now | new~(?:version|release|feature)
    | merged | submitted | deployed
    | (?:i|we)(?:~have|['’]ve|~just)+~(?:made|built|written|wrote|created|drafted|added|set~up)""",
    r"""(?:リリース|公開|発表|マージ|追加|実装|導入|対応|更新|開設|作成)
      (?:しまし|され(?:まし|た|て)|した[。!！]?$|です)
    | (?:作り|書き|出し|出|でき)ました | (?:作って|書いて)み(?:まし)?た | お知らせ | 告知
    | (?:よう|様)に(?:なり|し)ました""",
)
DECISION = _cue(
    r"""decided | agreed~(?:to|that|on) | approv(?:ed|al) | propos(?:e|al|ing) | deprecated
    | from~now~on | going~forward
    | (?:will|is|are)~(?:be~)?(?:mov|clos|switch|retir)(?:e|ed|ing)? | cancell?(?:ed|ing)
    | scheduled~for | postponed | rescheduled | renamed""",
    r"""(?<!意思)決定 | 決まりま | ことに(?:し|なり)ま | 提案 | 廃止 | 中止 | 延期 | 移行しま
    | 変更(?:しま|になりま) | 終了しま""",
)
OUTAGE = _cue(
    r"""(?:is|are|was|went|be|seems)~down | outage | downtime | back~(?:up|online) | regression
    | (?:is|are|been)~(?:broken|locked|fixed|resolved|restored) | vulnerabilit(?:y|ies)
    | heads[\ -]up | breaking~change""",
    r"""障害 | 落ちて(?:い|ま|る) | 復旧 | 脆弱性 | メンテナンス(?:を|の|中)
    | 注意(?:して|が必要|喚起) | 不具合""",
)
ACHIEVEMENT = _cue(
    r"""congrat(?:s|ulations) | (?:has|have|just|we)~won | winners? | award(?:ed)? | prize
    | milestone | (?:been|was|got)~(?:accepted|elected|funded) | (?:good|great|exciting)~news
    | we(?:~have|['’]ve)?~(?:wrapped~up|finished|completed|reached|raised)
    | (?:his|her|their|our)~first
    | (?:pleased|happy|excited|delighted|proud|thrilled)~to~(?:announce|share|say|report)""",
    r"おめでと | 受賞 | 優勝 | 達成 | 突破 | 採択 | 周年",
)
INVITATION = _cue(
    r"""regist(?:er|ration) | sign[\ -]?up | deadline | call~for | join~us | rsvp | volunteers?
    | meet-?ups? | meetings? | workshop | webinar | hackathon | conference | sprint | tutorial
    | poll | survey | agenda | hiring | applications?~(?:are|is|open|close) | save~the~date""",
    r"""開催 | 募集 | 締め?切 | 申し?込 | 勉強会 | もくもく会 | 読書会 | 懇親会
    | 参加(?:登録|者|しませんか)""",
)
PROBLEM = _cue(
    r"""errors? | bugs? | fail(?:s|ed|ing|ures?)? | crash\w* | segfaults? | trouble | problems?
    | stuck | struggling | broken | unable~to | no~idea~how | can['’]?t | cannot | couldn['’]t
    | (?:not|\w+n['’]t)~(?:seem~to~)?work\w*""",
    r"""エラー | 失敗 | バグ | 不具合 | 困って | 悩んで | (?:でき|出来)(?:ません|な[いくか])
    | (?:動|うまくい|効)(?:かな|きません) | しません | (?:分|わ)かりません
    | [てで]しま(?:いま|うの) | ちゃう(?:時|とき|の|ん)""",
)
PROPOSAL = _cue(
    r"""propos(?:e|al|ing) | (?:would|['’]d)~(?:like|love)~to | (?:we|i)~(?:plan|are~planning)
    | would~be~(?:nice|good|great|useful|helpful) | looking~for""",
    r"提案 | ませんか | たいの(?:です|だ) | たいんです | (?:よう|たい)と思(?:いま|って)",
)
SHARING = _cue(
    r"""slides | recordings? | minutes~(?:are|of|from) | blog~?post | preprint | write-?up
    | here(?:['’]s|~is|~are)~(?:an?|my|our|the|some) | new~(?:package|paper|post|guide|video)
    | (?:i|we)(?:~have|['’]ve|~just)*~(?:made|built|wrote|put|threw|started|opened|posted)""",
    r"スライド | 資料 | 議事録 | (?:記事|ブログ)を?\s?(?:書|投稿)",
)
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?
    |sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"""
DATE = _cue(
    rf"""{_MONTH}\.?~\d\d?(?:st|nd|rd|th)? | \d\d?(?:st|nd|rd|th)?~(?:of~)?{_MONTH}
    | (?:next|this|on)~(?:mon|tues|wednes|thurs|fri|satur|sun)day | next~(?:week|month)""",
    r"\d\d?\s?月\s?\d\d?\s?日 | (?<![\d/.])\d\d?/\d\d?\s?[(（] | 来週 | 来月 | 今週末",
)
# Of use for an hour, and of none in a roundup.
FLEETING = _cue(
    r"""start(?:s|ing)?~(?:now|soon|shortly)
    | in~(?:\W?\d+|a~few|five|ten|an?|half~an)~(?:min\w*|hours?) | running~late
    | (?:can['’]?t|cannot|won['’]t)~(?:make~it|join|attend) | on~my~way
    | my~(?:flight|train|bus) | see~you | good~(?:morning|night) | (?:happening|is~on|is~open)~now
    | taxi | cab | hotel | lunch | dinner | airport | any(?:one|body)~(?:around|up~for|want)
    | tonight | later~today | up~next | ^now~to | live-?streaming | (?:room|floor)~\w?\d+
    | (?:panel|session|talk\w*|speaking|presenting|poster)~(?:\w+~){0,2}at~\d\d?(?::\d\d|~?[ap]m)
    | happy~(?:new~year|birthday|holidays)""",
    r"""まもなく | 始まります | はじまります | 遅れます | 遅刻 | 向かって(?:い?ま|る) | おはよ
    | おやすみ | なう | あけまして | タクシー | ランチ | 昼飯 | 晩飯""",
)
INTRODUCTION = _cue(
    r"""introduce~myself | (?:i['’]?m|i~am)~new~(?:here|to~th) | just~joined
    | (?:glad|happy|excited|nice|great)~to~(?:be~here|join|meet) | ^welcome
    | (?:hello|hi)~\w+!?~i['’]?m~an?
    | joined~th(?:is|e)~(?:group|slack|community)
    | (?:i['’]?m|i~am)~an?~(?:[\w-]+~){0,3}(?:student|\w{3,}(?:er|or|ist|ian|ant))""",
    r"""(?:こんにちは|こんばんは)[、。！\s]*\w{1,12}です | はじめまして | 初めまして | 自己紹介
    | 参加(?:しました|させて) | ようこそ""",
)
OWN_NAME = _cue(
    r"my~name~is | (?:i['’]?m|i~am|this~is)~(?-i:[A-Z][a-z]+(?:~[A-Z][a-z]+)?)(?=,|~from|~and)",
    r"と申します | と[い言]います",
)
INTRODUCTIONS_CHANNEL = re.compile(r"welcome|intro(?:s|duc|$)|自己紹介")
# About the conversation, and silent on its subject.
COURTESY = _cue(
    r"""thanks? | thx | sorry | worth~mentioning | apolog\w+ | let~(?:me|us)~know | appreciated?
    | feel~free | (?:a|quick|dumb|stupid|newbie|noob|silly)~question
    | any~(?:ideas?|thoughts|help|suggestions) | hope~(?:you|this|that|every\w+)
    | repeating | reposting | as~(?:some|many|most)~of~you | what~do~you~think
    | am~i~(?:missing|doing) | (?:right|best)~(?:place|channel)""",
    r"""ありがと | すみません | すいません | 申し訳 | よろしく | 失礼
    | 質問(?:です|があり|させ|(?:しても)?いい) | お疲れ | 恐縮 | 幸いです""",
)
# No roundup prints these.
UNPRINTABLE = _cue(
    r"sorry | apolog\w+ | ^thank\w* | shit\w* | fuck\w* | wtf | damn | alt~text",
    r"すみません | すいません | 申し訳 | ごめん | クソ | くそ | 質問(?:しても)?(?:いい|よろしい)",
)
# It answers someone, whatever else it asks.
ADVICE = _cue(
    r"have~you~tried | did~you~try | ^try~\w+ing | you~(?:could|might|can)~try",
    r"(?:実行|確認|設定|試|変更)してみて(?:ください|下さい|は)",
)
# A question that only checks what was just said.
CHECKS = _cue(
    r"(?:right|correct|no)(?=\?$) | do~you~mean | are~you~(?:saying|using|sure)",
    r"(?:(?:感じ|ってこと|ということ|つもり)(?:ですか|でしょうか)ね?|ですかね|ですよね)[?？]*$",
)
ASKING = _cue(
    r"""any(?:one|body) | is~there | are~there | how~(?:do|can|to|would|should|does) | wondering
    | (?:can|could)~some(?:one|body) | what(?:['’]s|~is|~are|~would)
    | where~(?:can|do|is|should) | is~it~possible | why~(?:is|does|do) | should~(?:i|we)""",
    r"""(?:でしょう|ます|です|ません)か(?![らも]) | 教えて | ご存[知じ] | どなたか | 誰か
    | どうすれば | どうやって | 知りたい | 聞きたい | 方法 | ありましたか""",
)
# A question that looks for a person, and whose answer teaches others nothing.
SEEKS_PERSON = _cue(
    r"(?:is|are)~(?:there~)?any(?:one|body)~(?:an?|at|in|here|else|going) | shall~we | who['’]s",
    r"行く(?:人|方) | 参加する(?:人|方) | 一緒に",
)
# Matched at the start of a post.
TO_ONE_PERSON = re.compile(
    r"(?:(?:hi|hello|hey|dear|thanks)\W{1,3})?<@\w+>(?! (?:has|is|was|\w+ed)\b)", re.I
)
# Advice to one person, which makes no sense without their question.
SECOND_PERSON = re.compile(
    r"\b(?:you(?: are|['’]re| will|['’]ll| should| may| need| were))\b", re.I
)
SOLVED = _cue(
    r"""solved | figured~(?:it~)?out | never~?mind | nvm
    | (?:that|it|this)~(?:works|worked|helps|helped) | (?:fixed|found|got)~it | works~now
    | thanks | thank~you""",
    r"""解決 | できました | 直りました | 動きました | 分かりました | わかりました | ありがと
    | なるほど""",
)
SAME_PROBLEM = _cue(
    r"""me~too | same~(?:here|problem|issue|question)
    | also~(?:like~to~know|wondering|interested)""",
    r"(?:私|僕|自分)も(?:知りたい|気にな|同じ)",
)
GREETING = re.compile(
    r"""(?:(?:hi|hello|hey|hiya|howdy|hola|dear|greetings|good\ (?:morning|afternoon|evening))\b
        (?:,?\ (?:there(?!\ (?:is|are))|all|every\w+|folks|team|guys|friends|people|y'all|again)\b
          |(?:\ [\w@#…-]+){1,3}(?=\s*(?:[,!:.]|\ -|$)))?
      |(?:皆さん|みなさん|皆様|みなさま)?、?
        (?:こんにち[はわ]|こんばん[はわ]|おはようございます|お(?:疲|つか)れ(?:様|さま)です
          |はじめまして|初めまして|お?(?:ひさ|久)しぶりです)
    )[\s,.!:;、。！~〜ー–—-]*""",
    re.IGNORECASE | re.VERBOSE,
)
UNSURE = _cue(
    r"if | once | would | could | might | maybe | whether | why | not | never | \w+n['’]t",
    r"[?？] | かも | たら | なら | かな | でしょう",
)
# Musing, joking and swearing.
CHATTER = _cue(
    r"""lol | haha+ | lmao | imo | imho | i~(?:guess|suppose|hope) | shit\w* | fuck\w* | wtf
    | damn | excited~to~(?:learn|see|be|hear) | looking~forward | can['’]t~wait""",
    r"""(?:かなあ?|[よだ]?ね[ーぇ〜]?|なあ|[だたる]な[〜ー]?|気がする|イメージがある
      |そう|っぽい|かも[?？]?|やろ|みたいだ?|はず(?:です)?|思い出した|ないですかね
      |(?:なくね|とか)[?？]|[wｗ笑草])[。.…]*$
    | 個人的 | 偏見 | クソ | くそ""",
)
# It is about something that a headline does not show.
POINTS_ELSEWHERE = _cue(
    r"""the~following | below | above | like~(?:this|so) | (?:this|that|it|these|here)(?=\W*$)
    | (?:this|that)~(?:one|issue|pull|link|pr)""",
    r"以下 | 下記 | 上記 | こちら | これ | それ | [こそあ]ういう | [こそ]のよう | [↓↑]",
)
# An "it" that stands for nothing.
EMPTY_IT = r"""it(?:\ (?:seems|looks|appears|turns\ out|possible|makes?\ sense)
    |(?:['’]s|\ is|\ was|\ would\ be|['’]d\ be)\ \w+\ (?:to|that|if))\b"""
# Matched at the start of a text: it leans on something said before.
FOLLOWS_ON = _cue(
    rf"""(?!{EMPTY_IT})it | its | that | those | these | they | he | she
    | this(?=~(?:is|was|would|will|has|one|\w+s)\b) | yes | yeah | yep | no | nope | ok(?:ay)?
    | oh | ah | but | and | or | also | then | however | otherwise | because | which | though
    | same | agreed | exactly | sure | e\.g | i\.e | if~so | similarly | on~the~other~hand
    | in~(?:the~sense|that~case|both|general|particular) | for~(?:me|example|instance)
    | the~(?:first|second|other)~one | her | his | their | i~(?:guess|agree|see) | maybe | hm+
    | still | by~far | i~mean | so~(?:that|this|it) | from~(?:this|that)""",
    r"""そ[れのうこんし] | これ | この(?:へん|辺|あたり) | こ[うん](?:いう|な) | あ[れー] | あと
    | でも | ただ | なので | だから | つまり | たしかに | 確かに | なるほど | はい | いや | いえ
    | ですね | 同じ | 逆に | 結局 | とりあえず | まだ | すると | また、 | 正確には | ああ
    | このまま | 多少 | 多分 | たぶん | (?:私|僕|自分)も | おお | へー | まあ | ちなみに""",
)
# Matched at the start of a text: it turns to something else.
CHANGES_SUBJECT = _cue(
    r"btw | by~the~way | unrelated | off[\ -]topic | (?:another|different|quick|new)~question",
    r"ところで | そういえば | 話(?:は|が)?変わ | 別件 | 全然関係な | 質問です",
)

_QUESTION_END = re.compile(
    r"(?:[?？]|(?:でしょう|ます|ません)か|教えて(?:ください|下さい|ほしい|欲しい)(?:です)?)[。.!！…]*$"
)
_SUGGESTS = re.compile(r"(?:じゃ|では)ないで(?:す|しょう)か|^(?:how|what) about|^why not", re.I)

NEWS = (RELEASE, DECISION, OUTAGE, ACHIEVEMENT)


def is_news(text: str) -> bool:
    """Whether a text tells of a release, decision, outage, achievement or event with a date."""
    return any(cue.search(text) for cue in NEWS) or bool(
        DATE.search(text) and INVITATION.search(text)
    )


def reports_news(sentence: str) -> bool:
    """Whether a sentence states news, and does not just suppose, deny or ask about it."""
    return is_news(sentence) and not UNSURE.search(sentence)


def is_question(sentence: str) -> bool:
    """Whether a sentence asks for an answer. "Nice, isn't it?" does not."""
    asks = _QUESTION_END.search(sentence) and ASKING.search(sentence)
    return bool(asks) and not _SUGGESTS.search(sentence)
