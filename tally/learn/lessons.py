"""Lessons and ready corpora, which are TOML files. docs/learn-page.md describes them."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from tally import limits
from tally.display import printable, to_bytes
from tally.errors import TallyError
from tally.files import decode_text, read_bytes
from tally.learn.scene import (
    LONGEST_SENTENCE,
    Detail,
    Encoder,
    Scene,
    Ties,
    Variant,
)

T = TypeVar("T")

BUNDLED_LESSONS = Path(str(files("tally_resources"))) / "lessons"
_LARGEST_FILE = 4 * limits.LEARN_CORPUS_BYTES


class LessonError(TallyError):
    """A lesson file cannot be used."""


class Setting(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Part of a scene, under the same names. What is None is left as it is."""

    corpus: str | None = None
    """A ready one, or with `text` the name to give it."""
    text: str | None = None
    merges: Annotated[int, Meta(ge=0, le=limits.LEARN_MERGES)] | None = None
    min_frequency: Annotated[int, Meta(ge=1, le=limits.LEARN_CORPUS_BYTES)] | None = None
    specials: tuple[str, ...] | None = None
    variant: Variant | None = None
    ties: Ties | None = None
    step: Annotated[int, Meta(ge=0, le=limits.LEARN_MERGES)] | None = None
    detail: Detail | None = None
    word: str | None = None
    sentence: Annotated[str, Meta(max_length=LONGEST_SENTENCE)] | None = None
    encoder: Encoder | None = None
    dropout: Annotated[float, Meta(ge=0, le=1)] | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    quiz: bool | None = None
    answered: bool | None = None

    def applied_to(self, scene: Scene) -> Scene:
        if self.text is not None:
            scene = with_corpus(scene, Scene())
        elif self.corpus is not None:
            scene = with_ready_corpus(scene, self.corpus)
        return scene.changed(**self._given())

    def holds_in(self, scene: Scene) -> bool:
        """Letter case counts, since it changes the tokens. A space typed after the sentence does not."""
        scene = replace(scene, sentence=scene.sentence.rstrip())
        return all(getattr(scene, name) == value for name, value in self._given().items())

    def _given(self) -> dict[str, Any]:
        given = {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}
        return given if self.text is None else given | {"text": to_bytes(self.text)}


class Task(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    say: str
    set: Setting = Setting()
    ask: str = ""
    until: Setting | None = None
    """What the learner has to bring about."""
    then: str = ""
    """What to say once they have."""

    def __post_init__(self) -> None:
        if bool(self.ask) != (self.until is not None) or (self.then and not self.ask):
            raise ValueError("`ask` and `until` go together, and `then` needs them both")


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=80)]
    tasks: Annotated[tuple[Task, ...], Meta(min_length=1, max_length=100)] = msgspec.field(name="task")

    def scene_of(self, index: int) -> Scene:
        """As a task begins: as if all that went before had been done as asked, and nothing else."""
        scene = first_scene()
        for task in self.tasks[:index]:
            scene = (task.until or Setting()).applied_to(task.set.applied_to(scene))
        return self.tasks[index].set.applied_to(scene)


def read_lesson(path: Path) -> Lesson:
    lesson = _read(path, Lesson)
    for index, task in enumerate(lesson.tasks):
        try:
            scene = lesson.scene_of(index)
            scene.setup.check()
            (task.until or Setting()).applied_to(scene).setup.check()
        except TallyError as error:
            raise LessonError(f"{path}, task {index + 1}: {error}") from None
    return lesson


def lesson_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))


@cache
def ready_corpora() -> dict[str, Scene]:
    corpora = _read(BUNDLED_LESSONS / "corpora" / "corpora.toml", dict[str, Setting])
    return {name: corpus.applied_to(Scene()).changed(corpus=name) for name, corpus in corpora.items()}


def first_scene() -> Scene:
    return next(iter(ready_corpora().values()))


def with_ready_corpus(scene: Scene, name: str) -> Scene:
    if name not in ready_corpora():
        raise LessonError(
            f"no ready corpus is named `{printable(name)}`. Give its `text`, or choose from: "
            f"{', '.join(ready_corpora())}."
        )
    return with_corpus(scene, ready_corpora()[name])


def with_corpus(scene: Scene, source: Scene) -> Scene:
    """Another corpus from its first step, with the settings that belong to it."""
    own = ("corpus", "text", "merges", "min_frequency", "specials", "word", "sentence")
    return scene.changed(step=0, **{name: getattr(source, name) for name in own})


def _read(path: Path, kind: type[T]) -> T:
    text = decode_text(read_bytes(path, _LARGEST_FILE), str(path))
    try:
        return msgspec.convert(tomllib.loads(text), kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise LessonError(f"{path} is not a lesson: {error}") from None
    except RecursionError:
        raise LessonError(f"{path} is not a lesson: its brackets nest too deeply") from None
