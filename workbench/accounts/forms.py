from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from workbench.models import Role, User

ROLE_HELP = _("Editors work on books and curators on archives. Admins do both, and manage jobs and users.")
PASSWORD_HELP = _("At least 10 characters, and not a common password.")


class FirstAdminForm(auth_forms.UserCreationForm[User]):
    class Meta:
        model = User
        field_classes = {"username": auth_forms.UsernameField}
        fields: tuple[str, ...] = ("username",)
        help_texts: dict[str, Any] = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class NewUserForm(FirstAdminForm):
    class Meta(FirstAdminForm.Meta):
        fields = ("username", "first_name", "last_name", "role")
        help_texts = {"username": "", "role": ROLE_HELP}


class UserForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "role", "is_active"]
        labels = {"is_active": _("May sign in")}
        help_texts = {"role": ROLE_HELP, "is_active": _("Turn this off when someone leaves. Their decisions stay.")}

    def clean(self) -> dict[str, Any] | None:
        stays_admin = self.cleaned_data.get("role") == Role.ADMIN and self.cleaned_data.get("is_active")
        # The lock keeps two admins from demoting each other at the same moment.
        admins = User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("pk")
        if not stays_admin and list(admins) == [self.instance]:
            raise forms.ValidationError(_("This is the last admin. Make someone else an admin first."))
        return super().clean()


class PasswordResetForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class PasswordChangeForm(PasswordResetForm, auth_forms.PasswordChangeForm):
    pass
