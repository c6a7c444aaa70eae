import socket

from tests.fixtures.demo import check_demo


def test_the_demo_serves_and_can_be_repeated(berrypick):
    password = check_demo(berrypick)

    assert check_demo(berrypick) == password
    assert len(berrypick.json("models", "sample")["models"]) == 1


def test_a_busy_port_is_named_before_anything_is_prepared(berrypick):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in berrypick.error("demo", "--port", busy.getsockname()[1])
    assert not (berrypick.home / "collections").exists()


def test_the_report_is_public_only_in_the_demo(client, simulated_study):
    assert client.get("/demo/report/").status_code == 404
