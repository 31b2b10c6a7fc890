from judgments_dagster.extraction.form import is_well_formed
from judgments_dagster.extraction.subjects import MERITS, SUBJECTS, word_question


def test_every_question_of_the_rules_is_well_formed():
    questions = [word_question(subject, "avviso di accertamento imu, imu") for subject in (*SUBJECTS, MERITS)]
    assert [question for question in questions if not is_well_formed(question)] == []
