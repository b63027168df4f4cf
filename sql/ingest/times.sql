-- Macros: a written date as {day_first, month_first, east}: its clock time read in each order, and its
-- minutes east of UTC if it says. The two readings differ only where the spelling leaves the order open.

create macro reading(clock, east) as {day_first: clock::timestamp, month_first: clock::timestamp, east: east::integer};

create macro clock_time(year, month, day, seconds) as
    try(make_date(case when year < 100 then year + 2000 when year < 10000 then year end, month, day) + to_seconds(seconds));

-- Seconds, milliseconds, microseconds or nanoseconds since 1970; yyyymmdd[hhmmss]; or a spreadsheet's days.
create macro numeric_time(number) as case
    when number between 2e13 and 3e13 then reading(try_strptime(number::bigint::varchar, '%Y%m%d%H%M%S'), null)
    when number >= 1e9 then reading(try(make_timestamp_ms(
        (number / pow(1000, floor((log10(number) - 9) / 3) - 1))::bigint
    )), 0)
    when number >= 1e7 then reading(try_strptime(number::bigint::varchar, '%Y%m%d'), null)
    when number between 30000 and 80000
        then reading(timestamp '1899-12-30' + to_seconds(round(number * 86400)), null)
end;

-- Spreadsheets and pandas write a day as its midnight.
create macro day_alone(written) as regexp_replace(written, '[ T]0?0:00(:00)?$', '');

-- 14.30 and 14h30 as 14:30, and 3 pm as 3:00 pm. A dotted time follows its date, which may be dotted too.
create macro with_colons(written) as case
    when regexp_matches(written, '(^|[^-+\d])\d\d?:\d\d') then written
    else regexp_replace(regexp_replace(regexp_replace(
        written, '(\d(?:t|,? (?:a las? |at |[-·] )?)\d\d?)[.h](\d\d(?:\.\d\d)?)($|[^\d.])', '\1:\2\3'),
        '(:\d\d)\.(\d\d)', '\1:\2'),
        '((?:^| )\d\d?) ?([ap]\.? ?m\b)', '\1:00 \2'
    )
end;

create macro clock_pattern() as
    't?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?\s?m\b\.?)?\s*'
    || '(z\b|utc|gmt|cot\b|[ecmp][sd]t\b|ces?t\b)?\s*(?:([+-])(\d\d?):?(\d\d)?(?:$|[^-/.\d]))?';

create macro split_time(written) as {
    clock: regexp_extract(written, clock_pattern(), ['hour', 'minute', 'second', 'half', 'zone', 'sign', 'hours', 'minutes']),
    numbers: regexp_extract_all(regexp_replace(written, clock_pattern(), ' '), '\d{1,9}')::integer[],
    -- The last name, because "mar" is also a Tuesday.
    month: regexp_extract_all(
        written, '\b(jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|set|oct|nov|dec|dic)', 1
    )[-1]
};

create macro whole(digits) as coalesce(try_cast(digits as integer), 0);

create macro measure_time(parts) as {
    numbers: parts.numbers,
    month: coalesce(
        list_position(string_split('jan feb mar apr may jun jul aug sep oct nov dec', ' '), parts.month),
        list_position(string_split('ene feb mar abr may jun jul ago set oct nov dic', ' '), parts.month)
    ),
    seconds: case when whole(parts.clock.hour) < 24 and whole(parts.clock.minute) < 60 then
        whole(parts.clock.second) + 60 * whole(parts.clock.minute) + 3600 * case parts.clock.half
            when '' then whole(parts.clock.hour)
            when 'a' then whole(parts.clock.hour) % 12
            else whole(parts.clock.hour) % 12 + 12
        end
    end,
    east: case
        when parts.clock.sign <> ''
            then (parts.clock.sign || '1')::integer * (60 * whole(parts.clock.hours) + whole(parts.clock.minutes))
        else 60 * map {
            'z': 0, 'utc': 0, 'gmt': 0, 'cot': -5, 'est': -5, 'edt': -4, 'cst': -6, 'cdt': -5,
            'mst': -7, 'mdt': -6, 'pst': -8, 'pdt': -7, 'cet': 1, 'cest': 2
        }[parts.clock.zone]
    end
};

create macro order_time(numbers, month, seconds, east) as case
    when month is not null and len(numbers) = 2 then reading(case
        when numbers[1] > 31 then clock_time(numbers[1], month, numbers[2], seconds)
        else clock_time(numbers[2], month, numbers[1], seconds)
    end, east)
    when len(numbers) <> 3 then null
    when numbers[1] > 31 then reading(clock_time(numbers[1], numbers[2], numbers[3], seconds), east)
    else {
        day_first: clock_time(numbers[3], numbers[2], numbers[1], seconds),
        month_first: clock_time(numbers[3], numbers[1], numbers[2], seconds),
        east: east
    }
end;

-- The spellings that programs write, which need no taking apart.
create macro common_time(written) as case
    when regexp_full_match(written, '\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|\+00|\+00:00)?')
        then reading(try_cast(written[:19] as timestamp), case when regexp_matches(written, '[Z+]') then 0 end)
    when regexp_full_match(written, '\w{3} \w{3} \d\d \d\d:\d\d:\d\d \+0000 \d{4}')
        then reading(try_strptime(written, '%a %b %d %H:%M:%S +0000 %Y'), 0)
    -- A Unix time that a spreadsheet cut to 1.62E+12 may be two months out.
    when regexp_full_match(written, '\d([.,]\d\d?)?[eE]\+?\d\d?') then reading(null, null)
    when regexp_full_match(written, '\d+([.,]\d+)?([eE]\+?\d\d?)?') then numeric_time(degrees(written))
end;
