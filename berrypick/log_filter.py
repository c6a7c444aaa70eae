"""Keeps addresses out of the log: a participant's or an invitation's link is a secret."""

import logging


class RoutesOnly(logging.Filter):
    """Names a failed request by its route, such as `join/<slug>/`, in place of its path."""

    def filter(self, record: logging.LogRecord) -> bool:
        request = getattr(record, "request", None)
        if path := getattr(request, "path", None):
            match = getattr(request, "resolver_match", None)
            route = f"/{match.route}" if match else "(no route)"
            record.msg, record.args = record.getMessage().replace(path, route), ()
        return True
