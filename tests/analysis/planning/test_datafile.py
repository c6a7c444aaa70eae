import openpyxl
import pytest

from analysis.planning.compare import compare_file
from analysis.planning.datafile import read_data_file
from jobs.errors import UserError

CLEAN = """\
participant,system,score
p1,New,1.5
p1,Old,1000
p2,New,-2.25
p2,Old,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "data.csv").write_text(text)
        return read_data_file(tmp_path / "data.csv", **options)

    return read


def values(data):
    return data.table[["participant", "system", "value"]].dropna().to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "participant;system;score\np1;New;1,5\np1;Old;1.000\np2;New;-2,25\np2;Old;#N/A",
        'participant,system,score\np1,New,1.5\np1,Old,"1,000"\np2,New,−2.25\np2,Old,NA',
        "participant\tsystem\tscore\np1\tNew\t1,5\np1\tOld\t1 000\np2\tNew\t-2,25\np2\tOld\t-",
        "My study\n\nSCORE,System,Participant ID\n1.5,New,p1\n1e3,Old,P1\n-2.25,new ,p2\n.,OLD,p2",
        ",participant,system,score,remark\n0,p1,New,1.5,\n1,p1,Old,1000,slow\n2,p2,New,-2.25,\n",
        "participant,system,measure,value\np1,New,score,1.5\np1,Old,score,1000\np2,New,score,-2.25",
        CLEAN + "p1,New,1.50\n",
        CLEAN + "Mean,,333\nTaken in May\n",
        CLEAN + "Mean,New,-0.375\nMean,Old,1000\nSD,New,2.65\n",
        "participant,system,age,session,score\np1,New,30,1,1.5\nP01,Old,30,2,1000\np2,New,,1,-2.25",
    ],
)
def test_files_as_people_save_them(read, text):
    data = read(text)
    assert values(data) == values(read(CLEAN))
    assert (data.systems, data.design, len(data.measures)) == (["New", "Old"], "within", 1)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Results"],
        ["participant", "system", "score"],
        [7, "a", 1.234],
        ["007", "b", "2,5"],
    ]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert values(read_data_file(tmp_path / "data.xlsx")) == [["7", "a", 1.234], ["7", "b", 2.5]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,what,score\n1,a,1", "Its columns are: who, what, score"),
        ("participant,system,score\n", "no rows"),
        ("participant,system,score\n1,a,1\n2,a,2", "has 1: a"),
        ("participant,system,remark\n1,a,good\n1,b,bad", "no column of numbers"),
        ("participant,system,x,X\n1,a,1,1\n1,b,2,2", "2 columns called “x”"),
        (CLEAN + "p3,New,4o", "line 6, column score: “4o” is not a number"),
        (CLEAN + "p3,New,1e999", "“1e999” is not a number"),
        (CLEAN + "p3,New,5%", "has no % sign"),
        (CLEAN + ",New,4", "line 6: the participant is empty"),
        (CLEAN + "p1,New,4", "line 6: p1 already has other values for New"),
        ("participant;system;score\n1;a;1,234\n1;b;3", "could be 1234 or 1.234"),
        ("participant;system;score\n1;a;1.234\n1;b;3", "could be 1.234 or 1234"),
        ("participant\tsystem\tms\n1\ta\t1.234\n1\tb\t987", "could be 1.234 or 1234"),
        ("participant,system,age,score\n1,a,20,1\n1,b,41,2", "may number its people from 1"),
        pytest.param(
            "participant,system,task,x\n" + "".join(f"{i},{i % 2},{i},1\n" for i in range(201)),
            "201 different tasks",
            id="too many tasks",
        ),
        ("participant,system,period,score\n1,a,AB,1\n1,b,AB,2", "“AB” is not a number"),
        ("participant,system,period,score\n1,a,1,1\n1,b,1,2", "two systems in period 1"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_the_decimal_mark_can_be_stated(read):
    data = read("participant;system;score\n1;a;1,234\n1;b;1.234", decimal=",")
    assert data.table["value"].tolist() == [1.234, 1234]


def test_one_shared_id_among_many_leaves_the_design_in_doubt(read):
    rows = [f"{i + 9 * side},{'ab'[side]},{i}" for side in (0, 1) for i in range(10)]
    text = "\n".join(["participant,system,score", *rows])
    with pytest.raises(UserError, match="only 1 of 19 participants, such as “9”"):
        read(text)
    assert compare_file(read(text, design="between")).analysis.comparisons[0].n == 20


def test_incomplete_pairs_are_dropped_and_counted(read):
    comparison = compare_file(read(CLEAN + "p3,Old,4")).analysis.comparisons[0]
    assert (comparison.test, comparison.n, comparison.n_dropped) == ("signed-rank", 1, 2)


def test_periods_and_tasks_are_design_and_not_measures(read):
    data = read(
        "participant,system,Period,task,score\n1,a,first,1,5\n1,b,P2,2,3\n2,b,1.0,1,4\n2,a,2nd,2,4"
    )
    assert (data.measures, data.table["period"].tolist()) == (["score"], [1, 2, 1, 2])
    assert compare_file(data).analysis.comparisons[0].test == "crossover"


def test_repeated_trials_are_averaged_and_that_is_said(read):
    result = compare_file(read("participant,system,trial,score\n1,a,1,1\n1,a,2,3\n1,b,1,7"))
    assert result.analysis.comparisons[0].shift == -5
    assert any("averaged" in note for note in result.notes)


def test_too_large_a_table_is_refused(read, monkeypatch):
    monkeypatch.setattr("analysis.planning.sheet.MAX_CELLS", 9)
    with pytest.raises(UserError, match="more than 9 cells"):
        read(CLEAN)


def test_a_misspelt_system_is_pointed_out(read):
    assert "“Nwe”" in read(CLEAN + "p3,New,1\np4,New,1\np3,Nwe,2").notes[0]


def test_three_decimals_beside_a_small_whole_number_and_initials_that_spell_sd(read):
    data = read("participant,system,seconds\nSD,a,1.234\nSD,b,3")
    assert values(data) == [["SD", "a", 1.234], ["SD", "b", 3]]
