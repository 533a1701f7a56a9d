-- What the module relies on, whatever the server, the role or the target has set.
SET standard_conforming_strings = on;
SET datestyle = 'ISO';
SET extra_float_digits = 3;
SET bytea_output = 'hex';
SET default_transaction_isolation = 'read committed';
