import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="module")
def cluster_client():
    """Two worker processes on this machine's loopback. A worker that dies is replaced."""
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=50,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(cluster_client):
    import dask

    with dask.config.set(scheduler=cluster_client), cluster_client.as_current():
        yield cluster_client
