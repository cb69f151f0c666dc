"""Settings small enough for a test."""

import tomli_w


def tiny(game=None, **evolution):
    settings = {"population": 50, "generations": 3, "tournaments": 10, "playoff": 500, "seed": 1} | evolution
    return {"evolution": settings, "awareness": {"tournaments": 20, "final": 200}} | ({"game": game} if game else {})


def write_tiny(path, game=None, **evolution):
    path.write_text(tomli_w.dumps(tiny(game, **evolution)))
    return path
