"""Fields and constraints, one module per noun. Every write happens in `bakeoff.domain`."""

from bakeoff.models.attachment import Attachment
from bakeoff.models.board import Board, Ranking
from bakeoff.models.build import Build
from bakeoff.models.corpus import Acceptance, Corpus
from bakeoff.models.entry import Entry
from bakeoff.models.evaluation import Evaluation, Vector
from bakeoff.models.event import Event
from bakeoff.models.file import StoredFile
from bakeoff.models.grant import Grant
from bakeoff.models.image import Image
from bakeoff.models.imported import Edition, ImportedScore
from bakeoff.models.invitation import Invitation
from bakeoff.models.load import Load
from bakeoff.models.mail import Mail
from bakeoff.models.notice import Letter, Notice, Topic
from bakeoff.models.overall import OverallRanking
from bakeoff.models.phase import Phase
from bakeoff.models.program import Halving, Program, Trial
from bakeoff.models.question import Answer, Question
from bakeoff.models.submission import Submission
from bakeoff.models.subtask import Subtask
from bakeoff.models.task import Announcement, Page, Task
from bakeoff.models.team import Membership, Team
from bakeoff.models.testset import TestSet, Version
from bakeoff.models.track import Track
from bakeoff.models.user import Token, User
from bakeoff.models.worker import Server, Worker

__all__ = [
    "Acceptance",
    "Announcement",
    "Answer",
    "Attachment",
    "Board",
    "Build",
    "Corpus",
    "Edition",
    "Entry",
    "Evaluation",
    "Event",
    "Grant",
    "Halving",
    "Image",
    "ImportedScore",
    "Invitation",
    "Letter",
    "Load",
    "Mail",
    "Membership",
    "Notice",
    "OverallRanking",
    "Page",
    "Phase",
    "Program",
    "Question",
    "Ranking",
    "Server",
    "StoredFile",
    "Submission",
    "Subtask",
    "Task",
    "Team",
    "TestSet",
    "Token",
    "Topic",
    "Track",
    "Trial",
    "User",
    "Vector",
    "Version",
    "Worker",
]
