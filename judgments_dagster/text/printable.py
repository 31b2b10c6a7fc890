"""The characters that no stored or exported text may hold."""

import re

# XML or PostgreSQL cannot hold these, a terminal would obey them, or they would split a line of JSON.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
