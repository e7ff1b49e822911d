"""Whether synonyms and rivals are told apart: among all the main tags, and in chosen pairs."""

from collections import Counter

from sklearn.metrics import f1_score

from tagyose.core.text.tags import tag_key

from ..corpora import Case, EverydayCase, Row
from .install import Install, Scores
from .metrics import mean, set_scores

MIN_EXAMPLES = 10  # a rarer relation is left out of the macro F1
TAGS_READ = 10


def vocabulary(install: Install, case: EverydayCase) -> Scores:
    """Every pair among the main tags, so that relations are as rare as in life."""
    install.learn(case.files)
    labels = case.questions
    tags, arguable = labels["tags"], set(map(frozenset, labels["ignored"]))
    answers = install.ask("related", ({"tag": tag} for tag in tags))
    firm = [
        (frozenset((tag, other)), entry["relation"])
        for tag, answer in zip(tags, answers, strict=True)
        for entry in answer["related"]
        if entry["firm"] and (other := tag_key(entry["tag"])) in tags and other != tag
    ]
    scores: Scores = {}
    for name, wanted in (("synonyms", "synonym"), ("rivals", "conflict")):
        said = {pair for pair, relation in firm if relation == wanted} - arguable
        scores |= set_scores(said, set(map(frozenset, labels[name])), f"{name}: ")
    return scores


def pairs(install: Install, case: Case) -> Scores:
    install.add(case.posts)
    install.run("train")
    answers = install.ask("related", ({"tag": q["a"], "other": q["b"]} for q in case.questions))
    true = [question["label"] for question in case.questions]
    said = [
        answer["related"][0]["relation"] if answer["related"] else "unrelated" for answer in answers
    ]
    firm = [
        relation if answer["related"] and answer["related"][0]["firm"] else "unrelated"
        for relation, answer in zip(said, answers, strict=True)
    ]
    together = [
        question["b"] in map(tag_key, answer["cluster"])
        for question, answer in zip(case.questions, answers, strict=True)
    ]
    common = [label for label, count in Counter(true).items() if count >= MIN_EXAMPLES]
    synonyms = [question for question in case.questions if question["label"] == "synonym"]
    listings = install.ask("related", ({"tag": question["a"]} for question in synonyms))

    def share(flags: list[bool], *labels: str) -> float:
        return mean(flag for flag, label in zip(flags, true, strict=True) if label in labels)

    return {
        "macro F1": float(f1_score(true, said, labels=common, average="macro")),
        "without guesses": float(f1_score(true, firm, labels=common, average="macro")),
        "rivals called synonyms": share([each == "synonym" for each in said], "conflict"),
        "synonyms listed in the first ten": mean(map(_lists_synonym, synonyms, listings)),
        "synonyms in one cluster": share(together, "synonym"),
        "rivals and strangers in one cluster": share(together, "conflict", "unrelated"),
    }


def _lists_synonym(question: Row, answer: Row) -> bool:
    listed = [(tag_key(entry["tag"]), entry["relation"]) for entry in answer["related"][:TAGS_READ]]
    return (question["b"], "synonym") in listed
