"""What tools and people call each field of a post: the one table behind every reader."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from trinos.errors import TrinosError

# Best name first: a row takes the first of its columns that has a value. Case, accents and
# punctuation do not count, so user.id also stands for user_id and userId. A name that starts with $
# is looked for in every JSON record; the others where the records show it.
_NAMES = {
    "text": """$note_tweet.text $note_post.text $note_tweet.note_tweet_results.result.text
        $extended_tweet.full_text $legacy.full_text $full_text texto_completo $rawContent $text tweet_text
        texto texto_tweet texto_tuit texto_trino tweet_content content contenido tweet tuit trino body
        post_text post message mensaje publicacion tweets tuits trinos""",
    "links": "link(s)",  # cut out of the text, which is then empty if it held nothing else
    "created_at": """$created_at $legacy.created_at tweet_created_at tweet_created unix_timestamp datetime
        fecha_hora fecha_creacion fecha_publicacion fecha_tweet fecha_tuit tweet_date tweet_time
        date_created created $date fecha creacion creado publicado post_date posted_at published_at
        published timestamp $timestamp_ms utc date_utc time""",
    "time": "time hora",
    "offset": "timezone",
    "id": """$id_str $rest_id tweet_id status_id post_id id_tweet id_tuit id_trino id_publicacion $id
        identificador""",
    "author_id": """$author_id $user.id_str $user.id $legacy.user_id_str $core.user_results.result.rest_id
        $author.id from_user_id_str from_user_id id_usuario id_autor usuario_id autor_id""",
    "handle": """$user.screen_name $user.username $author.username $core.user_results.result.core.screen_name
        $core.user_results.result.legacy.screen_name author.screen_name screen_name from_user handle
        author_handle user_handle $username nombre_usuario""",
    "author": "author autor user usuario cuenta account author_name",  # an id or a handle
    "lang": "$lang $legacy.lang language tweet_language language_guess iso_language_code idioma lenguaje",
    "place": """$place.full_name $place.fullName $geo.full_name $legacy.place.full_name city ciudad municipio
        place_name geo.name place lugar""",
    "place_type": "$place.place_type $place.type $geo.place_type $legacy.place.place_type",
    "place_country": """$place.country_code $place.countryCode $geo.country_code $legacy.place.country_code
        country_code""",
    "place_id": "$geo.place_id",
    "box": "$place.bounding_box.coordinates $geo.geo.bbox $legacy.place.bounding_box.coordinates bbox",
    "box_by_axis": "bbox_coords",  # four longitudes, then four latitudes
    "user_location": """$user.location $author.location $core.user_results.result.location.location
        $core.user_results.result.legacy.location profile_location user_reported_location ubicacion_usuario
        ubicacion_perfil location.1 location ubicacion localizacion""",
    "longitude": "$coordinates.longitude longitude longitud lon lng long",
    "latitude": "$coordinates.latitude latitude latitud lat",
    "lon_lat": """$coordinates.coordinates $geo.coordinates.coordinates $legacy.coordinates.coordinates
        coords_coords long_lat""",
    "geojson": "coordinates",
    "lat_lon": "geo_coords geo_coordinates lat_lon lat_long",
    "is_retweet": """is_retweet es_retweet es_retuit $referenced_tweets[0].type $referenced_posts[0].type
        referenced_tweets tweet_type""",
    "retweeted_post": """$retweeted_status.id $retweetedTweet.id referenced_tweets.retweeted.id
        $legacy.retweeted_status_result.result.rest_id retweet_status_id retweet_id""",
    "retweeted_id": """$retweeted_status.user.id_str $retweeted_status.user.id $retweetedTweet.user.id
        $referenced_tweets[0].author_id
        $legacy.retweeted_status_result.result.legacy.user_id_str retweeted_user_id retweet_user_id""",
    "retweeted_handle": """$retweeted_status.user.screen_name $retweetedTweet.user.username
        retweeted_username retweeted_user retweet_screen_name""",
    "first_mention_id": "$entities.mentions[0].id $entities.user_mentions[0].id",
    "edits": """$edit_history_tweet_ids $edit_history_post_ids $edit_history.edit_tweet_ids
        $edit_control.edit_tweet_ids $edit_control.edit_control_initial.edit_tweet_ids
        $edit_info.edit.editControlInitial.editTweetIds""",
    "deleted_id": "$delete.status.id_str $delete.status.id $delete.tweet.id",
    "notice": """$limit $scrub_geo $status_withheld $user_withheld $disconnect $warning $errors
        $meta.result_count $search_metadata.count""",
    "from_api": "$id_str $rest_id $user.screen_name",  # any value shows that X itself wrote the ids
}
FIELDS = tuple(_NAMES)
JSON_PATHS = tuple(
    dict.fromkeys(name[1:] for names in _NAMES.values() for name in names.split() if name[0] == "$")
)
_JSON_ONLY = ("deleted_id", "notice", "from_api")
NAMEABLE = (
    *("text", "created_at", "time", "id", "author", "author_id", "handle", "lang"),
    *("place", "user_location", "longitude", "latitude", "is_retweet"),
)
# What R, pandas and databases write for no value, and Excel for a text that it took for a formula.
PLACEHOLDERS = ("NA", "nan", "NaN", "<NA>", "None", "NULL", "#N/A", "#N/D", "#NAME?", "#¿NOMBRE?", "#ERROR!")
_SPANISH = re.compile("fecha|crea[cd]|publica|texto|contenido|tuit|trino|mensaje|usuario|autor")
# Past these, reading a header takes time out of all proportion.
_LONGEST_NAME = 500
_MOST_NAMESAKES = 8

Columns = dict[str, list[int]]


@lru_cache(4096)
def plain_name(name: str) -> str:
    """A header without case, accents, punctuation or linking words: "Fecha de creación" is fechacreacion."""
    parts = unicodedata.normalize("NFKD", name[:_LONGEST_NAME])
    letters = "".join(c for c in parts if not unicodedata.combining(c))
    return "".join(word for word in re.findall(r"[^\W_]+", letters.lower()) if word not in ("de", "del", "y"))


_PLAIN = {field: list(dict.fromkeys(map(plain_name, names.split()))) for field, names in _NAMES.items()}


def named_field(name: str) -> str:
    """The field that a user means by `name`: date, fecha and created_at are one."""
    plain = plain_name(name)
    for field in sorted(NAMEABLE, key=lambda field: plain_name(field) != plain):
        if plain == plain_name(field) or plain in _PLAIN[field]:
            return field
    raise TrinosError(f"--column: no field is called {name}. Choose among {', '.join(NAMEABLE)}.")


def match_columns(header: Sequence[str], named: Mapping[str, str], *, in_json: bool = False) -> Columns:
    """For each field, the positions in `header` that may hold it, best first.

    `named` holds the user's choices, from field to header.
    """
    positions: Columns = {}
    for position, name in enumerate(header):
        if len(namesakes := positions.setdefault(plain_name(name), [])) < _MOST_NAMESAKES:
            namesakes.append(position)
    chosen = {field: positions.get(plain_name(name), []) for field, name in named.items()}
    taken = {position for found in chosen.values() for position in found}
    columns = {
        field: [at for name in names for at in positions.get(name, []) if at not in taken]
        for field, names in _PLAIN.items()
    }
    # Of two Location columns, the first is the post's and the second the profile's.
    locations = [at for name in ("location", "location1") for at in positions.get(name, [])]
    if len(locations) == 2 and not taken.intersection(locations):
        columns["place"].append(locations[0])
        columns["user_location"].remove(locations[0])
    overruled = [] if in_json else list(_JSON_ONLY)
    overruled += ["author_id", "handle"] if "author" in named else []
    overruled += ["from_api"] if "id" in named else []
    return columns | {field: [] for field in overruled} | chosen


def missing_columns(header: Sequence[str], named: Mapping[str, str]) -> list[str]:
    """The fields that a post needs, or that the user named, and `header` lacks."""
    columns = match_columns(header, named)
    return [field for field in dict.fromkeys(["text", "created_at", *named]) if not columns[field]]


def require_columns(header: Sequence[str], named: Mapping[str, str]) -> None:
    if missing := missing_columns(header, named):
        wanted = " or ".join(named.get(field, field) for field in missing)
        shown = [repr(name[:30])[1:-1] for name in header if name]
        raise TrinosError(
            f"no {wanted} column among ({', '.join(shown[:12] + ['…'] * (len(shown) > 12))}). "
            f"Name it with {' '.join(f'--column {field}=NAME' for field in missing)}."
        )


def is_spanish(header: Sequence[str]) -> bool:
    return any(_SPANISH.match(plain_name(name)) for name in header)
