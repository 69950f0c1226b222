import random
from itertools import product
from string import ascii_lowercase

from nltk.stem.porter import PorterStemmer

from scoring.kinds.summarization.stemming import stem

SUFFIXES = """
    ational tional enci anci izer bli alli entli eli ousli ization ation ator alism iveness fulness
    ousness aliti iviti biliti fulli logi icate ative alize iciti ical ful ness al ance ence er ic
    able ible ant ement ment ent sion ou ism ate iti ous ive ize e ll ed eed ied ing sses ies s y
"""


def test_skipping_steps_changes_no_stem():
    roots, chance = ["hop", "stopp", "depend", "generat"], random.Random(0)
    words = ["dying", "skies", "news", "howe", "innings", "proceed"]
    words += map("".join, product(roots, ascii_lowercase, ascii_lowercase))
    for _ in range(20_000):
        word = chance.choice(roots)
        for suffix in chance.choices(SUFFIXES.split(), k=chance.randint(1, 3)):
            word = chance.choice([word, word[:-1]]) + suffix
        words.append(word)
    words = [word for word in words if len(word) > 3]
    assert list(map(stem, words)) == list(map(PorterStemmer().stem, words))
