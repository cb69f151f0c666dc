"""Where in a tournament a spot lies, which only a run's values take into account."""

from typing import NamedTuple

from evolution.core.errors import InputError


class Moment(NamedTuple):
    """What a user says of a spot, beside its stacks and blinds."""

    level: int | None
    hands_left: int | None  # at this level, this one included
    seat: int | str | None  # of the player with the run's edge


def check_no_moment(moment: Moment) -> None:
    """Refuse --hands-left and --seat in a command that has no --values."""
    for flag, given in (("--hands-left", moment.hands_left), ("--seat", moment.seat)):
        if given is not None:
            raise InputError(f"{flag} means nothing to the independent chip model. Add --values RUN, or leave it out.")
