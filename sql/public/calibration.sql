-- One row.
select method, labels, note from calibration
