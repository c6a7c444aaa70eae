"""Researchers' accounts. Every first password is generated; there is no default one."""

import secrets

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from jobs.errors import UserError

PASSWORD_BYTES = 12


def create_researcher(name: str, password: str) -> User:
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError as error:
        raise UserError(f"{name!r} cannot be an account's name. {error.messages[0]}") from error
    if User.objects.filter(username=name).exists():
        raise UserError(f"The account {name} exists. Add --reset to give it a new password.")
    return User.objects.create_user(name, password=password, is_staff=True)


def reset_password(name: str, password: str) -> None:
    """Set any account's password and lift its sign-in lock. Its rights stay as they are."""
    from axes.utils import reset

    user = User.objects.filter(username=name).first()
    if user is None:
        raise UserError(f"There is no account called {name}. Leave out --reset to create it.")
    user.set_password(password)
    user.save()
    reset(username=name)


def new_password() -> str:
    return secrets.token_urlsafe(PASSWORD_BYTES)
