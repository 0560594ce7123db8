from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from workbench.accounts import views as accounts
from workbench.api import token_pages
from workbench.console import views as console
from workbench.experiments import views as experiments
from workbench.imports import views as imports
from workbench.jobs import views as jobs

app_name = "workbench"
urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="workbench/accounts/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("setup/<token>/", accounts.first_admin, name="first_admin"),
    path("demo/<token>/", accounts.demo_sign_in, name="demo_sign_in"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", token_pages.tokens, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", token_pages.revoke_token, name="revoke_token"),
    path("console/", console.console, name="console"),
    path("console/jobs/", console.job_history, name="jobs"),
    path("console/models/<slug:model>/", console.model, name="model"),
    path("console/models/<slug:model>/train/", console.train, name="train"),
    path("console/models/<slug:model>/schedule/", console.schedule, name="schedule"),
    path("console/models/<slug:model>/roll-back/", console.roll_back, name="roll_back"),
    path("console/models/<slug:model>/activity/", console.activity, name="activity"),
    path("console/versions/<int:version_id>/", console.version, name="version"),
    path("console/versions/<int:version_id>/activate/", console.activate, name="activate"),
    path("console/versions/<int:version_id>/compare/", console.compare, name="compare"),
    path("console/experiments/", experiments.experiments, name="experiments"),
    path("console/models/<slug:model>/experiment/", experiments.new_experiment, name="new_experiment"),
    path("console/models/<slug:model>/experiment/launch/", experiments.launch, name="launch_experiment"),
    path("console/experiments/<int:experiment_id>/", experiments.experiment, name="experiment"),
    path("console/experiments/<int:experiment_id>/files/<file_name>", experiments.file, name="experiment_file"),
    path("console/experiments/<int:experiment_id>/cancel/", experiments.cancel, name="cancel_experiment"),
    path("console/experiments/<int:experiment_id>/resume/", experiments.resume, name="resume_experiment"),
    path("console/experiments/<int:experiment_id>/train/", experiments.train, name="train_as_advised"),
    path("console/experiments/<int:experiment_id>/delete/", experiments.delete, name="delete_experiment"),
    path("console/users/", accounts.users, name="users"),
    path("console/users/new/", accounts.add_user, name="add_user"),
    path("console/users/<int:user_id>/", accounts.edit_user, name="edit_user"),
    path("console/users/<int:user_id>/password/", accounts.reset_password, name="reset_password"),
    path("imports/<int:import_id>/", imports.import_page, name="import"),
    path("imports/<int:import_id>/abandon/", imports.abandon_import, name="abandon_import"),
    path("imports/<int:import_id>/withdraw/", imports.withdraw_import, name="withdraw_import"),
    path("jobs/<int:job_id>/", jobs.job, name="job"),
    path("jobs/<int:job_id>/progress/", jobs.job_progress, name="job_progress"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry_job"),
]
