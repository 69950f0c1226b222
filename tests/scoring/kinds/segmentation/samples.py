"""A tiny test set, and short ways to score against it."""

import pytest

from scoring import File, InputError, prepare

GOLD = "我们 喜欢 北京\n今天 下雨\n"
INPUT = "我们喜欢北京\n今天下雨\n"
RUN = "我们 喜 欢 北京\n今天 下雨\n"
TRAINING = "我们 喜欢 今天\n我们 北 京\n"


def file(content, name="file"):
    return File(name, content.encode() if isinstance(content, str) else content)


def prepared(gold=GOLD, **others):
    others = {name: file(content, name) for name, content in others.items()}
    return prepare("segmentation", file(gold, "gold"), **others)


def score(run, gold=GOLD, **others):
    return prepared(gold, **others).score(file(run))


def counts(result):
    return tuple(result.metrics[name] for name in ("correct", "gold_words", "system_words"))


def refusal(run, gold=GOLD, **others):
    with pytest.raises(InputError) as caught:
        score(run, gold, **others)
    return str(caught.value)


def conllu(text):
    return "".join(
        f"# text = {line}\n"
        + "".join(
            f"{number}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t_\n"
            for number, word in enumerate(line.split(), 1)
        )
        + "\n"
        for line in text.splitlines()
    )


def tagged(text, scheme="BMES", row="{}\t{}\n"):
    begin, middle, end, alone = scheme

    def tags(word):
        return alone if len(word) == 1 else begin + middle * (len(word) - 2) + end

    return "".join(
        "".join(
            row.format(*pair)
            for word in line.split()
            for pair in zip(word, tags(word), strict=True)
        )
        + "\n"
        for line in text.splitlines()
    )


#: Other ways to write the same words, none of which deserves a warning.
FORMS = {
    "tabs": lambda text: text.replace(" ", "\t"),
    "double spaces": lambda text: text.replace(" ", "  ").replace("\n", "  \n"),
    "ideographic spaces": lambda text: text.replace(" ", "\u3000"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "separators inside lines": lambda text: text.replace(" ", "\u2028\x85\f"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\u3000\n"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR and no last end": lambda text: text.strip().replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CoNLL-U": conllu,
    "BMES": tagged,
    "BI": lambda text: tagged(text, "BIIB", "{} {}\n"),
    "BMES with labels": lambda text: tagged(text, "bmes", "{} {}-SEG\n"),
    "BMES after features": lambda text: tagged(text, row="{}\tCN\tS\t{}\n"),
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
