"""Everything that is worked out once for each post's text."""

import pyarrow as pa

from trinos.text.cleaning import clean_texts, find_mentions, fold
from trinos.text.language import is_foreign
from trinos.text.tokens import Tokens


def text_traits(texts: pa.Array) -> dict[str, pa.Array]:
    """Columns with a row per text. `wording` is what copies of one text have in common."""
    clean = clean_texts(texts)
    tokens = Tokens.split([clean])
    # Campaigns vary their hashtags, as they do their links and mentions, and keep the sentence.
    words = tokens.respell([fold(s) if s[0].isalnum() else "" for s in tokens.spellings.to_pylist()])
    return {
        "clean_text": clean,
        "mentions": find_mentions(texts),
        "tokens": pa.array(tokens.lengths),
        "words": pa.array(words.lengths),
        "wording": words.join(),
        "looks_foreign": pa.array(is_foreign(tokens)),
    }
