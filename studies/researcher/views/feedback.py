"""Telling a researcher how an action went."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest

from jobs.errors import UserError


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Put the block's `UserError`, or else `success`, at the top of the next page."""
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
    else:
        if success:
            messages.success(request, success)


def cleaned(form: Form) -> dict:
    """The data of a form too small to be worth showing again, or a `UserError`."""
    for name, errors in form.errors.items():
        raise UserError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data
