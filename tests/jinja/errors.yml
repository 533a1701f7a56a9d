# A template, and the line, column and start of its error.
"a\n{{ x + }}": '2:8: expected an expression, not "}}"'
"{{ (1 }}": '1:7: expected ")"'
"{{ 'a }}": "1:4: the string has no closing quote"
"{{ x": '1:5: expected "}}", but the template ends'
"{{ a ? b }}": '1:6: unexpected character "?"'
"{# a": "1:1: the comment has no end"
"\n{% if x %}": '2:1: "if" has no "endif"'
"{% for x in y %}{% endif %}": '1:20: expected "endfor", not "endif"'
"{% fi x %}": '1:4: unexpected tag "fi"'
"{% break %}": '1:1: "break" is not directly in a loop'
"{% include 'a' %}": '1:1: the tag "include" is not supported'
"{{ '\\0' }}": "1:5: a string cannot hold this character"
"{{ 1 }}\n {{ missing.field }}": '2:5: "missing" is undefined'
"{{ missing() }}": '1:4: "missing" is undefined'
"{{ 1 + 'a' }}": '1:4: "+" cannot be applied to int and str'
"{{ 1 | nope }}": '1:4: there is no filter "nope"'
"{{ 'a'.split(1) }}": '1:4: the argument "sep" of "split" must be a string, not int'
"{% macro m(a) %}\n{{ 1 / a }}{% endmacro %}{{ m(0) }}": "2:4: division by zero"
"{% macro m(a) %}{% endmacro %}{{ m(b=0) }}": '1:34: the macro "m" takes no argument "b"'
"{% set a, b = [1] %}": "1:8: expected 2 values to unpack, not 1"

# Never a wrong number in silence.
"{{ 2 ** 64 }}": "1:4: the integer does not fit in 64 bits"
"{{ 9223372036854775808 }}": "1:4: the integer does not fit in 64 bits"
"{{ '99999999999999999999' | int }}": "1:4: the integer does not fit in 64 bits"
"{{ datetime.datetime.strptime('24-01', '%Y-%m') }}": '1:4: "24-01" does not match'
"{{ datetime.datetime.strptime('2024', '%G') }}": '1:4: "strptime" does not support'
"{{ 'UTC' in pytz.all_timezones }}": '1:13: "pytz.all_timezones" is not supported'
"{{ Decimal('1.5e-99999999999999999999') }}": "1:4: not a decimal"
