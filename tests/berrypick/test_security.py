import logging
import os
import stat

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.test import RequestFactory
from django.urls import resolve

from berrypick.log_filter import RoutesOnly


def sign_in(client, password):
    return client.post("/sign-in/", {"username": "rosa", "password": password})


def test_sign_in_is_throttled_without_storing_an_address(client, researcher):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, "a guess")

    assert sign_in(client, "rosa-password").status_code == 429
    assert [attempt.ip_address for attempt in AccessAttempt.objects.all()] == [None]


def test_pages_carry_a_strict_policy_and_send_no_referrer_outside(client, db):
    headers = client.get("/sign-in/").headers

    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "same-origin"


def test_a_stranger_cannot_send_a_large_request(client, db):
    body = b"x" * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    response = client.post("/sign-in/", body, content_type="text/plain")

    assert response.status_code == 413
    assert "4.0\xa0MB" in response.text


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
def test_the_secret_is_generated_and_private(berrypick):
    secret = berrypick.home / "secret-key"

    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert len(secret.read_text()) >= 50
    assert secret.read_text() != settings.SECRET_KEY


def test_the_deployment_check_is_clean_under_https(berrypick):
    berrypick.env["BERRYPICK_URL"] = "https://study.example.org"
    assert "no issues" in berrypick("check", "--deploy", "--fail-level", "WARNING")


def test_the_log_names_the_route_and_not_the_link():
    request = RequestFactory().get("/jobs/12345/")
    request.resolver_match = resolve(request.path)
    record = logging.makeLogRecord(
        {"msg": "Error: %s", "args": (request.path,), "request": request}
    )

    RoutesOnly().filter(record)

    assert record.getMessage() == "Error: /jobs/<int:pk>/"
