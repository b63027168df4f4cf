"""Which untagged posts are clearly not in Spanish."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trinos.text.tokens import Tokens
from trinos.text.word_lists import word_list

_OTHER_SCRIPT = r"^[^\PL\p{Latin}\p{Common}]{2}"
# Chinese, Japanese and Thai put no spaces between words, so one token can be a sentence.
_UNSPACED_SENTENCE = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{8}"
_PORTUGUESE_LETTER = "[ãõç]"
# Fewer than this is often a song, a film or a borrowed phrase in a Spanish post.
_ENOUGH_MARKERS = 3


def is_foreign(tokens: Tokens) -> NDArray[np.bool_]:
    """For each post, whether other languages' markers are several, and far outnumber the Spanish ones."""

    def listed(name: str) -> NDArray[np.int64]:
        return tokens.count(pc.is_in(tokens.spellings, pa.array(word_list(name), pa.large_string())))

    def matching(pattern: str) -> NDArray[np.int64]:
        return tokens.count(pc.match_substring_regex(tokens.spellings, pattern))

    foreign = (
        listed("foreign_markers.txt")
        + matching(f"{_OTHER_SCRIPT}|{_PORTUGUESE_LETTER}")
        + matching(_UNSPACED_SENTENCE) * _ENOUGH_MARKERS
    )
    spanish = listed("spanish_markers.txt") + matching("ñ")
    return (foreign >= _ENOUGH_MARKERS) & (foreign > 2 * spanish)
