"""Spanish endings: cut from the words of posts, and added to the words of the lexicon.

Snowball's stems classified no better, and they are made in Python, word by word.
"""

import pyarrow as pa
import pyarrow.compute as pc

from trinos.text.cleaning import fold

LONGEST_WORD = 40
PRONOUN = r"([aei]r|ndo)(?:me|te|se|nos|l[aeo]s?)$"
ENDING = (
    r"^(.{4,}?)(?:isim[oa]s?|c?it[oa]s?|a?mente|[aeo]s?|s"
    r"|[aei]r(?:e|as?|an|emos|ian?)?|[ai]d[oa]s?|ando|iendo|aba[sn]?|ian?|aron|ieron|[ai]ste|[aei]mos|io|[ae]n)$"
)

# No present singular, which is too often an unrelated noun: contrato, precio, marcha.
_AR_ENDINGS = "an en amos emos aba aban aste aron ando ado ada ados adas"
_ER_IR_ENDINGS = "an en emos imos ia ian iste io ieron iendo ido ida idos idas"
_AFTER_INFINITIVE = "a an e emos ia ian me te se nos lo la le los las les"


def plain_forms(spellings: pa.Array) -> pa.Array:
    """Without accents or a hashtag's sign."""
    forms = [fold(spelling).lstrip("#")[:LONGEST_WORD] for spelling in spellings.to_pylist()]
    return pa.array(forms, pa.string())


def stems(forms: pa.Array) -> pa.Array:
    """Without gender, number, verb endings, attached pronouns or diminutives. At least four letters stay."""
    return pc.replace_substring_regex(pc.replace_substring_regex(forms, PRONOUN, r"\1"), ENDING, r"\1")


def inflections(word: str) -> list[str]:
    """The regular forms of a plain dictionary form. Those that are not Spanish never meet a post."""
    if len(word) < 3 or not word.isalpha():
        return []
    if word.endswith("o"):
        return [word[:-1] + ending for ending in ("a", "os", "as", "isimo", "isima")]
    if word.endswith(("a", "e")):
        return [word + "s"]
    if word.endswith("z"):
        return [word[:-1] + "ces"]
    if word.endswith(("or", "on")):
        return [word + ending for ending in ("es", "a", "as")]
    if len(word) > 3 and word.endswith(("ar", "er", "ir")):
        endings = _AR_ENDINGS if word.endswith("ar") else _ER_IR_ENDINGS
        conjugated = [word[:-2] + ending for ending in endings.split()]
        return [word + "es", *conjugated, *(word + ending for ending in _AFTER_INFINITIVE.split())]
    return [word + "es"]
