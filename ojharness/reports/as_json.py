"""A record as one JSON object."""

import json

import msgspec

from ojharness.results import FORMAT, Report


def render_json(report: Report) -> str:
    # The standard encoder, because it can escape a file name that is not valid Unicode.
    return json.dumps(msgspec.to_builtins(report)) + "\n"


def render_error(message: str) -> str:
    return json.dumps({"format": FORMAT, "error": message}) + "\n"
