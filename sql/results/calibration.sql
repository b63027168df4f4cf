-- One row.
create table results.calibration as
select method, labels, note from calibration;

comment on table results.calibration is 'One row. How the polarity shares were worked out.';
comment on column results.calibration.method is 'counted or calibrated.';
comment on column results.calibration.labels is 'Analysed posts that were labelled on a sample sheet.';
comment on column results.calibration.note is 'What that means for the shares and, if they are counted, why.';
