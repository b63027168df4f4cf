-- Macros: from the raw text of a cell to its value, or null.

-- A structure where a plain value belongs counts as missing too.
create macro present(cell) as case
    when cell is not null and not regexp_matches(cell, '(?is)^\s*(\{["''}].*|\[\]|na|nan|nat|<na>|#?n/a|none|null)?\s*$')
        then trim(cell)
end;

-- A value inside a cell that holds a whole object, as pandas writes one.
create macro member(cell, names) as case
    when cell ^@ '{' then nullif(regexp_extract(cell, '["''](?:' || names || ')["'']: ?["'']([^"'']*)', 1), '')
end;

create macro numbers(cell) as case
    when cell is not null then regexp_extract_all(cell, '-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?')::double[]
end;

-- A spreadsheet's accounting format writes -74.08 as (74.08).
create macro degrees(cell) as try_cast(
    translate(regexp_replace(cell, '^\s*\((.*)\)\s*$', '-\1'), ',−－．０１２３４５６７８９', '.--.0123456789') as double
);

create macro point(x, y) as case
    when abs(x) <= 180 and abs(y) <= 90 and (x <> 0 or y <> 0) then [x, y]
end;

create macro middle(edges) as round((list_min(edges) + list_max(edges)) / 2, 7);

-- Tools guard ids from spreadsheets with x123, '123, ID:123 or ="123", and pandas adds ".0".
create macro plain_id(cell) as case
    when try_cast(cell as bigint)::varchar = cell then cell
    else regexp_replace(present(cell), '^(?:x|''|[iI][dD]: ?|=?")?(\d+)(?:[.,]0+)?"?$', '\1')
end;

create macro has_exponent(id) as contains(id, '.') or contains(id, ',') or contains(id, '+');

-- R writes <U+0001F4E2>, and Python's csv writes b'Bogot\xc3\xa1' when given bytes.
create macro unescaped(text) as case
    when contains(text, '<U+') then array_to_string(list_transform(
        regexp_extract_all(text, '(?s)<U\+[0-9A-F]{4,8}>|[^<]+|<'),
        lambda part: case
            when regexp_full_match(part, '<U\+0*(10|[0-9A-F])?[0-9A-F]{4}>') and not regexp_full_match(part, '<U\+0*D[89A-F]..>')
                then chr(('0x' || part[4:-2])::integer)
            else part
        end
    ), '')
    when text ^@ 'b' and regexp_full_match(text, 'b''[ -~]*''|b"[ -~]*"') then coalesce(try(decode(
        replace(replace(replace(replace(replace(
            text[3:-2], '\\', '\x5C'), '\n', '\x0A'), '\r', '\x0D'), '\t', '\x09'), '\''', '\x27')::blob
    )), text)
    else text
end;

-- Normalising is slow, and cannot change Latin letters, punctuation and emoji.
create macro composed(text) as case
    when strlen(text) > 2000 and regexp_matches(text, '\pM{30}') then text  -- Its time is quadratic in such a pile.
    when regexp_matches(text, '[^\x00-\x{2FF}\x{2002}-\x{20CF}\x{2600}-\x{27BF}\x{FE0F}\x{1F000}-\x{1FAFF}]')
        then nfc_normalize(text)
    else text
end;

-- X ids have carried their time since November 2010. Smaller numbers carry none.
create macro id_time(id) as case
    when id between 1e15 and 9e18 then make_timestamp_ms((id / 4194304)::bigint + 1288834974657)
end;
