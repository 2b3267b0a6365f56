import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.tables import SEPARATORS, Fault, read_delimited


def is_header(cells):
    return list(cells[:2]) == ["a", "b"]


def records(text):
    table = read_delimited(text, is_header)
    return list(table.under(table.header(is_header)))


@pytest.mark.parametrize("separator", SEPARATORS)
def test_rows_keep_their_numbers_and_lines_past_titles_gaps_and_repeats(separator):
    text = 'sep=,\n"Big" news\n\na,b\n"x\ny" ,1\n,\nA,B,\nz,2\n'.replace(",", separator)
    assert [record[:3] for record in records(text)] == [(4, 5, ["x\ny", "1"]), (7, 9, ["z", "2"])]


def test_a_fault_is_named_with_its_line_and_broken_quotes_end_the_table():
    found = records('a,b\n1,2,3\n4,5\n"6,7\n8,9\n')
    faults = [(2, Fault.EXTRA_CELLS), (3, None), (4, Fault.QUOTES)]
    assert [(record.line, record.fault) for record in found] == faults


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text('x,;" \n', max_size=8).map(str.strip), min_size=2, max_size=2))
def test_sound_cells_come_back_unchanged(cells):
    out = io.StringIO()
    csv.writer(out).writerows([["a", "b", "c"], [*cells, '" ,']])
    assert [record.cells for record in records(out.getvalue())] == [[*cells, '" ,']]
