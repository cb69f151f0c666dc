"""Games that read their rules from files. Their settings keep a copy, so that a stored run needs no file.

A stored run or player stays with its copy, and says so if the file has changed. All new work reads the file again.
"""

import os
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from evolution.core.arena import Arena
from evolution.core.errors import InputError, report_ignored, validated
from evolution.core.registry import make_arena
from evolution.core.settings import Settings
from evolution.core.text import listed


class KeepsFiles(Settings):
    """The base of settings that name files. Validating them reads the files, unless they already hold a copy."""

    copy_key: ClassVar[str]  # the setting that holds the copy

    @property
    @abstractmethod
    def paths(self) -> list[str]:
        """The files that the other settings name."""

    @property
    @abstractmethod
    def contents(self) -> object:
        """What was read, in a form that is equal whenever the game is the same."""

    @property
    def finds_files(self) -> bool:
        return any(map(os.path.isfile, self.paths))

    def without_copy(self) -> dict[str, Any]:
        return self.model_dump(exclude={self.copy_key})


def arena_for_new_work(game: str, rules: Mapping[str, Any], *, genome: str | None = None, place: str) -> Arena:
    """The game under settings that a user has just given, with any files as they are now."""
    arena = make_arena(game, rules, genome=genome, place=place)
    settings = validated(arena.settings_model, rules, place, is_typed=True)
    if not (isinstance(settings, KeepsFiles) and settings.copy_key in rules and settings.paths):
        return arena
    if settings.finds_files:
        return make_arena(game, settings.without_copy(), genome=genome, place=place)
    report_ignored(f"There is no {listed(settings.paths)} here, so the copy that the game's settings keep is played.")
    return arena


def report_edited_files(arena: Arena, owner: str) -> None:
    """Warn if the copy that `owner`, a stored run or player, keeps is no longer what the files hold."""
    settings = arena.settings
    if not (isinstance(settings, KeepsFiles) and settings.finds_files):
        return
    try:
        is_edited = validated(type(settings), settings.without_copy(), owner).contents != settings.contents
    except InputError:
        is_edited = True
    if is_edited:
        report_ignored(
            f"Not used: {listed(settings.paths)}, which has changed. {owner} keeps the game as it was, and that is "
            "played. For the game as it is now, start a new run, or judge the player with --config."
        )
