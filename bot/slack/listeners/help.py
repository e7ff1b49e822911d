"""`/tagyose help`, which lists whatever is registered at the dispatcher."""

from functools import partial

from rapidfuzz import fuzz, process

from ...replies.parts import Bold, Bullets, Note, Paragraph, Part, Reply, excerpt, joined
from ..dispatcher import MAIN_COMMAND, Dispatcher
from ..request import Request

TYPO_SCORE = 75  # out of 100: one slip in a short word


def register(dispatcher: Dispatcher) -> None:
    dispatcher.command(MAIN_COMMAND, partial(_unrecognised, dispatcher))
    dispatcher.subcommand("help", partial(_help, dispatcher))
    dispatcher.mention(partial(_pointer, dispatcher))


def _pointer(dispatcher: Dispatcher, request: Request) -> Reply:
    """`request.value` says whether the mention was in a thread, where Slack takes no commands."""
    line = request.language.line
    commands = [line(f"help.{name[1:]}") for name in dispatcher.commands if name != MAIN_COMMAND]
    more = [line("help.mentioned_more"), line("help.mentioned_in_thread") if request.value else ""]
    return Reply([Paragraph(line("help.mentioned")), Bullets(commands), Note(joined(more, "\n"))])


def _help(dispatcher: Dispatcher, request: Request) -> Reply:
    return Reply(
        [Paragraph(request.language.line("help.about")), *_command_lists(dispatcher, request)]
    )


def _unrecognised(dispatcher: Dispatcher, request: Request) -> Reply:
    if not request.text:
        return _help(dispatcher, request)
    word = excerpt(request.text.split()[0], 40)
    known = {name: f"{MAIN_COMMAND} {name}" for name in dispatcher.subcommands}
    known |= {name[1:]: name for name in dispatcher.commands if name != MAIN_COMMAND}
    near = process.extractOne(word.lower(), [*known], scorer=fuzz.ratio, score_cutoff=TYPO_SCORE)
    if near:
        return Reply.saying(
            request.language.line("help.misspelt", word=word, command=known[near[0]])
        )
    return Reply(
        [
            Paragraph(request.language.line("help.unknown", word=word)),
            *_command_lists(dispatcher, request),
        ]
    )


def _command_lists(dispatcher: Dispatcher, request: Request) -> list[Part]:
    groups = {
        "help.asking": [name[1:] for name in dispatcher.commands if name != MAIN_COMMAND],
        "help.for_everyone": [
            n for n, route in dispatcher.subcommands.items() if not route.curators
        ],
    }
    if request.requester.curator:
        groups["help.for_curators"] = [
            n for n, route in dispatcher.subcommands.items() if route.curators
        ]
    parts: list[Part] = []
    for title, names in groups.items():
        lines = [request.language.line(f"help.{name}") for name in names]
        parts += [Paragraph(Bold(request.language.text(title))), Bullets(lines)]
    return parts
