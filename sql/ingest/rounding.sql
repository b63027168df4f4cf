-- Macros: which ids lost digits. A spreadsheet keeps 15 and JavaScript 17, but a few true ids look
-- the same by chance, so the rest of the file decides.
create macro cut_to(id, digits) as
    strlen(id) > digits and ends_with(id, '0') and strlen(rtrim(id, '0')) <= digits and id > '0' and id < ':';

-- Cut to 15 digits, then held as a binary number and written out in full.
create macro cut_and_stored(id) as case
    when strlen(id) > 16 and try_cast(id as bigint) = try_cast(try_cast(id as double) as bigint)
        then printf('%.14e', id::double)::double = id::double
    else false
end;

create macro rounding(id) as {
    -- One round id beside exact ones is chance, however few the rows and however many of them it fills.
    zeros: count(*) filter (cut_to(id, 15)) >= count(*) filter (strlen(id) > 15)
        * if(min(id) filter (cut_to(id, 15)) < max(id) filter (cut_to(id, 15)), 0.2, 1),
    stored: count(*) filter (cut_and_stored(id)) >= greatest(3, 0.2 * count(*) filter (strlen(id) > 15)),
    script: count(*) filter (cut_to(id, 17)) >= greatest(3, 0.9 * count(*) filter (strlen(id) > 17))
};

create macro is_rounded(id, file) as case
    when has_exponent(id) then degrees(id) is not null
    when file.stored then cut_to(id, 15) or cut_and_stored(id)
    else (file.zeros and cut_to(id, 15)) or (file.script and cut_to(id, 17))
end;
