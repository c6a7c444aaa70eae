import threading
from concurrent.futures import ThreadPoolExecutor

from berrypick import turnstile
from berrypick.turnstile import AT_ONCE, Turnstile


def test_quick_requests_run_two_at_a_time(monkeypatch):
    monkeypatch.setattr(turnstile, "SLOW_SECONDS", 60)
    inside, most = [], []
    pair = threading.Barrier(AT_ONCE, timeout=30)

    def application(environ, start_response):
        inside.append(environ)
        most.append(len(inside))
        if environ < AT_ONCE:
            pair.wait()
        inside.remove(environ)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Turnstile(application), range(200), range(200)))

    assert max(most) == AT_ONCE


def test_slow_requests_do_not_keep_others_out(monkeypatch):
    monkeypatch.setattr(turnstile, "SLOW_SECONDS", 0.01)
    everyone = threading.Barrier(8, timeout=30)
    gate = Turnstile(lambda environ, start_response: everyone.wait())

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(gate, range(8), range(8))) == list(range(8))
