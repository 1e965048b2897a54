import math
import random
import struct

import pytest

from asknext.formats.tables.cells import Spellings, write_name, write_outcomes
from asknext.formats.tables.ranges import Unclear, read_ranges, write_range
from tests.seeds import seeds

PROBES = [-6, -5, 0, 1.5, 3, 5, 7, 10, 11]
AWKWARD = [
    *["a", "A", "b", "a, b", "a/b", "a or b", "a;b", "a|b", " a", "a\nb", "not a", "else", "any"],
    *["-", "+", "*", "?", "NA", "=1+1", "@x", "-1", '"', '"a"', "a\\", "<5", "5-10", "1", "1.0"],
    *["Y", "yes", "N", "Total", "\x01", "é", "#N/A"],
]


@pytest.mark.parametrize(
    ("cells", "inside"),
    [
        (["<5", "< 5 V", "below 5", "less than 5bar"], [-6, -5, 0, 1.5, 3]),
        (["<=0", "\u22640", "=<0", "0 or less", "up to 0", "at most -0"], [-6, -5, 0]),
        (["10+", ">=10", "10 or more", "10 V and above", "\u2265 1e1"], [10, 11]),
        (["5-10", "5 \u2013 10", "5 TO 10", "5..10", "between 5 and 10", "[5,10]"], [5, 7, 10]),
        (["> 3 and <= 7", "(3, 7]", "3 < x <= 7", ">3 & <=7", "5, 7", "5 or 7"], [5, 7]),
        (["-5-0", "-5 - 0", "\u22125 to 0 °C"], [-5, 0]),
        (["-6--5", "<-4,5"], [-6, -5]),
        (["1,5-3,5", "1-2,3-4", "=1.5; 3"], [1.5, 3]),
        (["<-5 or >10"], [-6, 11]),
    ],
)
def test_ranges_as_people_write_them(cells, inside):
    for cell in cells:
        ranges = read_ranges(cell).ranges
        assert [x for x in PROBES if any(a < x <= b for a, b in ranges)] == inside, cell


@pytest.mark.parametrize(
    "cell", ["1,5", "<1,500", "10-5", ">7 and <3", "2027-05-10", "<5k", "1e999", "low", "5 10", "<"]
)
def test_a_range_that_is_unclear_is_refused(cell):
    with pytest.raises(Unclear):
        read_ranges(cell)


@pytest.mark.parametrize("seed", seeds(2))
def test_a_written_range_reads_back_exactly(seed):
    rng = random.Random(seed)
    numbers = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(100)]
    numbers += [0.0, 5.0, 0.1, 1.89999998, 1e-7, 1e22, -2.5, 1.7e308] * 10
    numbers += [math.nextafter(number, -math.inf) for number in numbers]
    ends = [-math.inf, *sorted({number for number in numbers if math.isfinite(number)}), math.inf]
    for at, above in enumerate(ends[:-1]):
        for up_to in {ends[at + 1], rng.choice(ends[at + 1 : -1] or [math.inf])}:
            assert read_ranges(write_range(above, up_to)).ranges == [(above, up_to)]
    assert write_range(math.nextafter(3, 0), math.nextafter(5, 0)) == ">= 3 and < 5"


@pytest.mark.parametrize("seed", seeds(2))
def test_written_outcomes_read_back_and_are_no_formula(seed):
    rng = random.Random(seed)
    for _ in range(500):
        outcomes = rng.sample(AWKWARD, rng.randint(2, len(AWKWARD)))
        chosen = rng.sample(range(len(outcomes)), rng.randint(1, min(3, len(outcomes) - 1)))
        cell = write_outcomes([outcomes[z] for z in chosen], outcomes)
        assert Spellings("outcome", outcomes).several(cell) == set(chosen), cell
    assert not [name for name in AWKWARD if write_name(name)[0] in "=+-@ \t\r"]
