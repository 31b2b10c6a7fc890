import re

from judgments_dagster.extraction.form import is_well_formed
from judgments_dagster.extraction.subjects import MERITS, SUBJECTS, word_question


def test_every_question_of_the_rules_is_well_formed():
    questions = [word_question(subject, "avviso di accertamento imu, imu") for subject in (*SUBJECTS, MERITS)]
    assert [question for question in questions if not is_well_formed(question)] == []


def test_every_cue_opens_with_three_plain_characters():
    cues = [cue for subject in SUBJECTS for cue in subject.cues.split("; ")]
    assert [cue for cue in cues if not re.match(r"[a-z][a-z ]{2}(?![?*{])", cue)] == []


def test_no_two_subjects_share_a_title():
    assert len({subject.title for subject in SUBJECTS}) == len(SUBJECTS)
