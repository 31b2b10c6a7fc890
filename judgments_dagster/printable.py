"""The characters that no stored or exported text may hold."""

import re

# Neither XML nor PostgreSQL can hold these, and a terminal would obey some of them.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
