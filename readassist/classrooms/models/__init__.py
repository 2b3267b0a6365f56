from readassist.classrooms.models.assignments import Assignment, Attempt, Prediction
from readassist.classrooms.models.classes import Classroom, Member
from readassist.classrooms.models.intakes import Intake, Stage
from readassist.classrooms.models.quizzes import Question, Quiz, Sitting, Submission

__all__ = [
    "Assignment",
    "Attempt",
    "Classroom",
    "Intake",
    "Member",
    "Prediction",
    "Question",
    "Quiz",
    "Sitting",
    "Stage",
    "Submission",
]
