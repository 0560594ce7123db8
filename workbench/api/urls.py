from django.urls import path

from workbench.api import reference
from workbench.api.routing import routes_to

about = routes_to("workbench.api.about")
imports = routes_to("workbench.api.imports")
jobs = routes_to("workbench.api.jobs")
models = routes_to("workbench.api.models")
experiments = routes_to("workbench.api.experiments")

EXPERIMENT = "experiments/<int:experiment_id>"

urlpatterns = [
    path("docs", reference.reference, name="docs"),
    about("schema", "schema", get="read_schema"),
    about("me", "me", get="read_caller"),
    imports("imports/<int:import_id>", "import", get="read_import"),
    imports("imports/<int:import_id>/rows", "import_rows", get="list_import_rows"),
    imports("imports/<int:import_id>/withdraw", "withdraw_import", post="withdraw_import"),
    jobs("jobs", "jobs", get="list_jobs"),
    jobs("jobs/<int:job_id>", "job", get="read_job"),
    jobs("jobs/<int:job_id>/cancel", "cancel_job", post="cancel_job"),
    jobs("jobs/<int:job_id>/retry", "retry_job", post="retry_job"),
    models("models", "models", get="list_models"),
    models("models/<slug:model>", "model", get="read_model"),
    models("models/<slug:model>/settings", "model_settings", get="read_model_settings"),
    models("models/<slug:model>/train", "train", post="train_model"),
    models("models/<slug:model>/schedule", "schedule", put="schedule_model"),
    models("models/<slug:model>/roll-back", "roll_back", post="roll_back_model"),
    models("models/<slug:model>/versions", "versions", get="list_versions"),
    models("versions/<int:version_id>", "version", get="read_version"),
    models("versions/<int:version_id>/activate", "activate", post="activate_version"),
    models("versions/<int:version_id>/compare", "compare", get="compare_versions"),
    experiments("models/<slug:model>/experiments", "launch_experiment", post="launch_experiment"),
    experiments("experiments", "experiments", get="list_experiments"),
    experiments(EXPERIMENT, "experiment", get="read_experiment", delete="delete_experiment"),
    experiments(f"{EXPERIMENT}/report", "experiment_report", get="read_experiment_report"),
    experiments(f"{EXPERIMENT}/files/<str:file_name>", "experiment_file", get="download_experiment_file"),
    experiments(f"{EXPERIMENT}/cancel", "cancel_experiment", post="cancel_experiment"),
    experiments(f"{EXPERIMENT}/resume", "resume_experiment", post="resume_experiment"),
    experiments(f"{EXPERIMENT}/train", "train_as_advised", post="train_as_advised"),
]
