import json
import random

from asknext.formats import json_text


def test_a_long_string_is_found_wherever_escapes_fall_between_stretches(monkeypatch):
    monkeypatch.setattr(json_text, "LONG_STRING", 16)
    draw = random.Random(0)

    def text(length):
        return "".join(draw.choices('"\\x', k=length))

    for _ in range(500):
        short = [text(draw.randrange(7)) for _ in range(12)]
        assert not json_text._has_long_string(json.dumps(short, indent=40))
        assert json_text._has_long_string(json.dumps([*short, text(33), 0]))
