"""From a post as written to its clean text: lower-case tokens separated by spaces.

A token is a word or number (with its accents), a #hashtag, `@` where a mention stood, an emoji, an
emoticon, or one of `. , ! ? …`. Links and mail addresses are gone. Nothing here knows the corpus.
"""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from trinos.text.tokens import Tokens

LAUGHTER = "jaja"

# These run in Arrow, whose patterns take linear time.
_ADDRESS = (
    r"(https?:|www\.).*"
    r"|[a-z0-9._+-]+@[a-z0-9-]+\.[a-z.]{2,}"
    r"|[a-z0-9.-]+\.[a-z]{2,3}/.*"
    r"|[a-z0-9.-]+\.(com|org|net|gov|edu)(\.[a-z]{2})?(/.*|$|[.,;:!?)])"
)
_INCLUSIVE_ENDING = r"(\pL)@(s?)($|[^\pL\pN_])"  # tod@s
_MENTION = r"[@＠][a-z0-9_]+"
_PLAIN_WORD = r"^#?[a-z0-9áéíóúüñ]+$"
_PUNCTUATED_WORD = r'^[¿¡"“]*(#?[a-z0-9áéíóúüñ]+)([.,:;!?)"”…]*)$'
# Any word that _LAUGH or _STRETCH could match.
_LAUGH_OR_STRETCH = "|".join(
    ["[jhk].*[jhk]", *(f"[{same}]{{3}}" for same in (*"bcdfglmnñpqrstvwxyzü", "aá", "eé", "ií", "oó", "uú"))]
)

_TOKEN = re.compile(
    r"""
      (?P<emoticon> [:;=]'?-?(?:\)+|\(+)
                  | (?<!\w)(?: [:;=]['-]?[dpcsv3/*] | </?3+ | -[._]+- | \^_?\^ )(?!\w) )
    | (?P<word> \#[^\W_]\w* | [^\W_]+ )
    | (?P<ellipsis> \.{2,} )
    | (?P<stop> [.!?]+ )
    | (?P<pause> [,;:()|•] )
    | (?P<mention> @[a-z0-9_]* )                          # a handle that was escaped or styled
    | [\U0001F1E6-\U0001F1FF]{2}                          # a flag
    | [\U0001F18E-\U0001F19A\U0001F300-\U0001F3FA\U0001F400-\U0001FAFF]  # less skin tones
    | [\u231A-\u23FF\u2600-\u263F\u2643-\u27BF\u2B05-\u2B55]  # older symbols, less gender signs
    """,
    re.VERBOSE,
)
_RUN = re.compile(r"(.)\1+")
_STRETCH = re.compile(r"[aá]{3,}|[eé]{3,}|[ií]{3,}|[oó]{3,}|[uú]{3,}|([^\W\d])\1{2,}")
_LAUGH = re.compile(
    r"(?=(?:[^j]*j){2})[jaskhd]{4,}"  # jajaja, and the slips of a fast thumb: jajsjaja
    r"|(?=[jh]*([aeiou]))\1*+(?:[jh]++\1++){2,}+[jh]*"  # jejeje, hahaha; not hijo or hoja
    r"|k{4,}|(?:k[as]){3,}k?"
)
_VOWELS = "aeiouáéíóú"
_FOLDED = str.maketrans("áàâäãéèêëíìîïóòôöõúùûüç", "aaaaaeeeeiiiiooooouuuuc")


def tokenise(texts: pa.Array | Sequence[str]) -> Tokens:
    """Each post's clean tokens."""
    return _tokens(_chunks(texts))


def tokenise_with_mentions(texts: pa.Array) -> tuple[Tokens, Tokens]:
    """Each post's clean tokens, and its @handles in lower case."""
    chunks = _chunks(texts)
    marked = chunks.respell(pc.if_else(pc.match_substring(chunks.spellings, "@"), chunks.spellings, ""))
    handles = [" ".join(re.findall(_MENTION, chunk)) for chunk in marked.spellings.to_pylist()]
    return _tokens(chunks), marked.expand(Tokens.split(pa.array(handles, pa.large_string())))


def _chunks(texts: pa.Array | Sequence[str]) -> Tokens:
    """What stands between spaces, in lower case and less addresses."""
    chunks = Tokens.split(pc.replace_substring(pa.array(texts, pa.large_string()), "\n", " . "))
    bare = pc.replace_substring_regex(pc.utf8_lower(chunks.spellings), _ADDRESS, " ")
    return chunks.respell(pc.replace_substring_regex(bare, _INCLUSIVE_ENDING, r"\1o\2\3"))


def _tokens(chunks: Tokens) -> Tokens:
    # Links and handles are most of the distinct chunks, so they go before Python sees any.
    apart = pc.replace_substring_regex(chunks.spellings, _MENTION, " @ ")
    pieces = Tokens.split(pc.replace_substring_regex(apart, _PUNCTUATED_WORD, r"\1 \2"))
    # Most of what is left are words with nothing to mend.
    plain = pc.match_substring_regex(pieces.spellings, _PLAIN_WORD)
    untidy = pc.or_(pc.invert(plain), pc.match_substring_regex(pieces.spellings, _LAUGH_OR_STRETCH))
    mended = pa.array(map(clean_chunk, pieces.spellings.filter(untidy).to_pylist()), pa.large_string())
    return chunks.expand(pieces.expand(Tokens.split(pc.replace_with_mask(pieces.spellings, untidy, mended))))


def fold(spelling: str) -> str:
    """Without accents, which people leave out at will. The ñ stays: año is not ano."""
    return spelling if spelling.isascii() else spelling.translate(_FOLDED)


def is_word(spelling: str) -> bool:
    """True of words, numbers and hashtags."""
    return spelling[0].isalnum() or spelling[0] == "#"


@lru_cache(maxsize=2**18)  # Each batch of posts repeats most of the last one's chunks.
def clean_chunk(chunk: str) -> str:
    # No word is longer. A pile of accents takes quadratic time, and a long &#number; raises.
    chunk = chunk[:1000]
    if "&" in chunk:
        # Twice, because exports often escape what X had already escaped.
        chunk = html.unescape(html.unescape(chunk)).lower()
    if not chunk.isascii():
        # Joins an accent to its letter and turns decorative alphabets into plain ones.
        chunk = unicodedata.normalize("NFKC", chunk).lower()
    if chunk.isalpha():
        return _clean_word(chunk)
    return " ".join([_clean_token(match) for match in _TOKEN.finditer(chunk)])


def _clean_token(match: re.Match[str]) -> str:
    token = match[0]
    match match.lastgroup:
        case "word":
            return _clean_word(token)
        case "emoticon":
            if token[0] in ":;=":
                token = token.replace("-", "")
            return _RUN.sub(r"\1", token) if token[0] != "^" else "^^"
        case "mention":
            return "@"
        case "ellipsis":
            return "…"
        case "stop":
            return max(token, key=".!?".index)
        case "pause":
            return ","
    return token


def _clean_word(word: str) -> str:
    return LAUGHTER if _LAUGH.fullmatch(word) else _STRETCH.sub(_unstretch, word)


def _unstretch(run: re.Match[str]) -> str:
    word, letter = run.string, max(run[0])  # An accented vowel sorts after the plain one.
    if run[0] == word:
        return letter * 3  # mmm, iii
    before_vowel = run.end() < len(word) and word[run.end()] in _VOWELS
    if before_vowel and (letter == "l" or (letter == "r" and run.start() > 0)):
        return letter * 2  # perrrro is not pero
    return letter
