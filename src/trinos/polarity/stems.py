"""Cutting Spanish endings from many words at once.

Snowball classified no better, and it runs in Python and joins words that differ in mood (caro, cara).
"""

import pyarrow as pa
import pyarrow.compute as pc

from trinos.text.cleaning import fold

_LONGEST_WORD = 40
_PRONOUN = r"([aei]r|ndo)(?:me|te|se|nos|l[aeo]s?)$"
_NOUN_ENDING = r"(?:isim[oa]s?|[aeo]s?|s)"
_ANY_ENDING = (
    rf"(?:{_NOUN_ENDING}|c?it[oa]s?|a?mente"
    r"|[aei]r(?:e|as?|an|emos|ian?)?|[ai]d[oa]s?|ando|iendo|aba[sn]?|ian?|aron|ieron|[ai]ste|[aei]mos|io|[ae]n)"
)


def plain_forms(spellings: pa.Array) -> pa.Array:
    """Without accents or a hashtag's sign."""
    forms = [fold(spelling).lstrip("#")[:_LONGEST_WORD] for spelling in spellings.to_pylist()]
    return pa.array(forms, pa.string())


def without_gender_and_number(forms: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(forms, rf"^(.{{3,}}?){_NOUN_ENDING}$", r"\1")


def stems(forms: pa.Array) -> pa.Array:
    """Also without verb endings, attached pronouns and diminutives. At least four letters stay."""
    forms = pc.replace_substring_regex(forms, _PRONOUN, r"\1")
    return pc.replace_substring_regex(forms, rf"^(.{{4,}}?){_ANY_ENDING}$", r"\1")
