import pytest

from gmam.analysis.headcount import count_people, find_copies_columns, submitter_key
from gmam.screening.text import is_blank
from processing.documents import InputError


def people(**meta):
    document = {"id": "r7", "text": "Keep it.", "meta": meta}
    return count_people(document, find_copies_columns([document]))


@pytest.mark.parametrize(
    "cell", [1200, 1200.0, "1,200", "1'200", "1\u202f200", "1.200,00", "c. 1200 people", "~1,200+"]
)
def test_a_count_may_be_written_in_many_ways(cell):
    assert people(Signatures=cell) == 1200


@pytest.mark.parametrize("cell", ["12.5", "1.2k", "100-200", "-3", "1,2345", "0.500", "2024-05-01"])
def test_what_is_not_plainly_a_count_is_refused_by_row(cell):
    with pytest.raises(InputError, match="row r7"):
        people(Signatures=cell)


@pytest.mark.parametrize(
    "name", ["Signature count", "No. of signatories", "# Signers", "duplicateComments", "Total copies"]
)
def test_a_column_of_counts_is_told_by_its_name(name):
    assert people(**{name: "12"}) == 12


def test_other_columns_count_nobody_twice():
    assert people(**{"Duplicate of": "12", "Signature": "12", "Signatures": "Ann Lee", "Copies": "N/A"}) == 1


def test_two_columns_that_disagree_are_refused():
    with pytest.raises(InputError, match="--copies-column"):
        people(Copies=2, Signatures=300)


def test_a_placeholder_is_no_answer_but_a_short_answer_is():
    assert all(map(is_blank, ["", "<br/>", "n/a", "N.A.", "[No response]", "No comment.", "NULL", "—", "..."]))
    assert not any(map(is_blank, ["No", "Nothing", "0", "👎", "No comment was ever answered."]))


def test_a_cell_that_names_nobody_joins_no_rows():
    assert not any(map(submitter_key, ["Comment from Anonymous", "A concerned citizen", "[Name withheld]", "anon"]))
    assert all(map(submitter_key, ["Ann Lee", "Concerned Citizens of Elmwick", "Local 42"]))
