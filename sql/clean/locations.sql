-- One row per distinct way in which a post is located. Key: location_key.
select distinct
    location_key,
    longitude,
    latitude,
    place,
    place_type,
    place_country,
    place_longitude,
    place_latitude,
    user_location
from stored_posts
