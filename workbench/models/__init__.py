from workbench.models.experiments import Experiment, ExperimentPart
from workbench.models.files import FileChunk
from workbench.models.imports import Import, ImportNote
from workbench.models.jobs import Job, Worker
from workbench.models.tokens import Token
from workbench.models.users import Role, User
from workbench.models.versions import ModelVersion, Schedule

__all__ = [
    "Experiment",
    "ExperimentPart",
    "FileChunk",
    "Import",
    "ImportNote",
    "Job",
    "ModelVersion",
    "Role",
    "Schedule",
    "Token",
    "User",
    "Worker",
]
