"""Everything that is worked out once for each post's text."""

import pyarrow as pa
import pyarrow.compute as pc

from trinos.text.cleaning import fold, tokenise_with_mentions
from trinos.text.language import is_foreign
from trinos.text.tokens import Tokens


def text_traits(texts: pa.Array, known: pa.LargeStringArray) -> tuple[dict[str, pa.Array], pa.Array]:
    """Columns with a row per text, and the spellings that they add to the `known` ones.

    `tokens` and `mentions` are lists of places among the known spellings followed by the added ones.
    `wording` is what copies of one text have in common.
    """
    tokens, mentions = tokenise_with_mentions(texts)
    # Campaigns vary their hashtags, as they do their links and mentions, and keep the sentence.
    words = tokens.respell([fold(s) if s[0].isalnum() else "" for s in tokens.spellings.to_pylist()])
    spellings = pa.concat_arrays([known, tokens.spellings, mentions.spellings]).unique()

    def placed(found: Tokens) -> pa.Array:
        places = pc.index_in(found.spellings, spellings).take(found.ids)
        return pa.LargeListArray.from_arrays(found.offsets, places)

    columns = {
        "clean_text": tokens.join(),
        "tokens": placed(tokens),
        "mentions": placed(mentions),
        "words": pa.array(words.lengths),
        "wording": words.join(),
        "looks_foreign": pa.array(is_foreign(tokens)),
    }
    return columns, spellings[len(known) :]
