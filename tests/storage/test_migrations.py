"""Files of version 1 pass through every later step, in order."""

import pytest

import tui_perceptron as tp
from tests.support.data import FIXTURES
from tui_perceptron.storage import work_file
from tui_perceptron.storage.migrations import MODEL_MIGRATIONS, WORK_MIGRATIONS
from tui_perceptron.storage.state_folder import write_state
from tui_perceptron.storage.work_file import load_work


@pytest.fixture
def add_migration():
    added = []

    def add(chain, migration):
        chain.append(migration)
        added.append(chain)

    yield add
    for chain in added:
        chain.pop()


def test_a_model_takes_only_the_steps_after_its_version(add_migration):
    first = tp.load(FIXTURES / "model-v1.json").epochs
    add_migration(MODEL_MIGRATIONS, lambda old: old | {"epochs": old["epochs"] + 1})
    tp.save(tp.load(FIXTURES / "model-v1.json"), "next.json")
    add_migration(MODEL_MIGRATIONS, lambda old: old | {"epochs": old["epochs"] * 2})
    assert tp.load(FIXTURES / "model-v1.json").epochs == (first + 1) * 2
    assert tp.load("next.json").epochs == (first + 1) * 2


def test_kept_work_and_the_models_in_it_each_take_their_own(add_migration):
    write_state(work_file._file_name("article"), (FIXTURES / "article-v1.work").read_bytes())
    add_migration(WORK_MIGRATIONS, lambda old: old | {"chosen": 1})
    add_migration(MODEL_MIGRATIONS, lambda old: old | {"epochs": 99})
    work = load_work("article")
    assert (work.chosen, [run.model.epochs for run in work.runs]) == (1, [99, 99])


def test_a_bug_in_a_migration_is_not_blamed_on_the_file(add_migration):
    write_state(work_file._file_name("article"), (FIXTURES / "article-v1.work").read_bytes())
    add_migration(MODEL_MIGRATIONS, lambda old: int("seven"))
    for read in (lambda: tp.load(FIXTURES / "model-v1.json"), lambda: load_work("article")):
        with pytest.raises(ValueError, match="seven") as caught:
            read()
        assert caught.type is ValueError
