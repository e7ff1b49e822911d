"""How well detected windows match the given ones."""

from statistics import mean

from tagyose.bot import privacy
from tagyose.bot.services import training
from tagyose.bot.services.events import find_event
from tagyose.core.periods import Period

from .bench import Bench, Figures
from .corpora import cases, seconds, temporary_workspace


def windows(bench: Bench) -> Figures:
    """The given windows are whole days, so a detected one should lie inside, not coincide."""
    for case in cases(bench.corpora, "attend"):
        inside, covered = [], []
        with temporary_workspace(case.posts) as workspace:
            training.train(workspace)
            requester = privacy.operator(workspace.settings)
            for question in case.questions:
                tag, given = (
                    f"#{question['tag']}",
                    (seconds(question["since"]), seconds(question["until"])),
                )
                event = find_event(workspace, requester, tag, Period(*given))
                found = event.occasion
                if found.is_event:
                    marks = event.subject.marks(workspace.reader, *given)
                    inside.append(found.overlap(Period(*given)) / (found.until - found.since))
                    covered.append(mean(found.since <= mark.ts < found.until for mark in marks))
        yield f"{case.name}: events detected", f"{len(inside)} of {len(case.questions)}"
        yield f"{case.name}: share of the detected window inside the given", f"{mean(inside):.2f}"
        yield f"{case.name}: share of the tagged posts inside the detected", f"{mean(covered):.2f}"
