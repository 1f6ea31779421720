"""On a real cluster of worker processes, which listens on the loopback interface only."""

import itertools
import os
import signal

import dask
import haarrier
import haarrier.dask
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from support import QUICK, snippets


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_results_equal_one_machines_when_a_worker_is_killed(
    client, faces, shared, clip, tmp_path, monkeypatch
):
    monkeypatch.chdir(shared / "data")  # The workers stay where they started.
    photos = ["photos/portrait-320x240.jpg", "photos/group-500x298.jpg", "photos/cafe-375x500.jpg"]
    inputs = [*photos * 20, "gone.jpg", clip, tmp_path, *photos * 60]
    options = {"min_size": 40, "inside": "eye"}
    victim = next(iter(client.run(os.getpid).values()))
    results = []
    for found in haarrier.dask.detect_all(faces, iter(inputs), **options):
        if not results:
            os.kill(victim, signal.SIGKILL)
        results.append(found)
    assert results == list(faces.detect_all(inputs, **options))
    assert [found.source for found in results if found.error] == ["gone.jpg", str(tmp_path)]
    client.wait_for_workers(2, timeout=120)
    assert victim not in client.run(os.getpid).values()


def test_an_endless_generator_takes_bounded_room_and_leaves_nothing(client, faces, portrait):
    def plugins(dask_worker):
        return [name for name in dask_worker.plugins if name.startswith("haarrier")]

    counter = itertools.count()
    results = haarrier.dask.detect_all(faces, (portrait for _ in counter), min_size=100)
    assert len(list(itertools.islice(results, 50))) == 50
    assert next(counter) < 2000
    assert [len(names) for names in client.run(plugins).values()] == [1, 1]
    results.close()
    assert not any(client.run(plugins).values())


def test_a_search_ranks_the_models_that_one_machine_trains(client, drawn):
    grid = [{"label": "cat"}]
    with pytest.raises(haarrier.Error, match="no option 'label'"):
        haarrier.dask.search(drawn / "dataset", drawn / "validation", grid)

    grid = [{"checkpoint": drawn / "gone" / "state"}, {"window": 4, "stages": 1}, {"seed": 2}]
    trials = haarrier.dask.search(drawn / "dataset", drawn / "validation", grid, **QUICK)
    assert trials[0].evaluation.ap >= trials[1].evaluation.ap
    assert trials[0].model == haarrier.train(drawn / "dataset", **{**QUICK, **trials[0].options})
    assert trials[0].evaluation.ap == haarrier.evaluate(trials[0].model, drawn / "validation").ap
    assert "gone" in str(trials[2].error)


def test_the_manuals_snippets_run(client, readers_folder, monkeypatch):
    search = haarrier.dask.search
    monkeypatch.setattr(
        haarrier.dask, "search", lambda *data, **options: search(*data, **{**options, **QUICK})
    )
    names = {}
    with dask.config.set(scheduler_address=client.scheduler.address):
        for snippet in snippets("scaling.md", "python"):
            exec(snippet, names)
    names["client"].close()
    assert len((readers_folder / "faces.jsonl").read_text().splitlines()) == 2
    assert haarrier.load("best.xml") == names["trials"][0].model


def test_a_file_that_kills_workers_is_singled_out(client, faces, portrait, monkeypatch):
    class Trap(WorkerPlugin):
        def setup(self, worker):
            from haarrier._search import Search

            files = Search.files
            Search.files = lambda search, paths: os._exit(1) if "/bomb.jpg" in paths else files(search, paths)

    # Two die, for the batch and for the file. Dask may not restart them, so a third is there.
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    client.cluster.scale(3)
    client.wait_for_workers(3, timeout=120)
    client.register_plugin(Trap())
    results = list(haarrier.dask.detect_all(faces, [portrait, "/bomb.jpg", portrait], client=client))
    assert "died" in str(results[1].error)
    assert results[0] == results[2] == faces.detect(portrait)
