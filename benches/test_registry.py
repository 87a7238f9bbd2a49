"""A hundred million rows, beside DuckDB's bare work on the same file.

Each contestant runs once, in a process of its own, which times the work without its imports and
gives its peak memory. ROCVAL_BENCH_ROWS sets another size.
"""

import os
import subprocess
import sys

import duckdb
import pytest

from rocval import _core

pytestmark = pytest.mark.large

ROWS = int(float(os.environ.get("ROCVAL_BENCH_ROWS", "1e8")))
SCALE = "(hash(4 * id + 1) % 10 + y * (hash(4 * id + 2) % 4))::INTEGER"
CONTINUOUS = "(hash(4 * id + 1) >> 11) / 2 ** 53 + 0.3 * y"
CHILD = """
import sys, time
import duckdb, rocval as rv
import rocval.inputs.files, rocval.report
path, folder = sys.argv[1:]
def engine(**settings):
    settings |= {{"threads": {threads}, "temp_directory": folder}}
    return duckdb.connect(config=settings).execute("SET enable_progress_bar = false")
started, before = time.perf_counter(), time.process_time()
assert {work}
# Not ru_maxrss, which starts from the parent's.
[peak] = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(time.perf_counter() - started, time.process_time() - before, int(peak) * 1024 / 1e6)
"""


@pytest.fixture
def extract(tmp_path):
    """Writes the file, and gives a function that measures some work on it."""

    def extract(name, score):
        path = tmp_path / name
        with duckdb.connect() as connection:
            connection.execute(f"""
                COPY (SELECT y, {score} AS s, 'site ' || hash(4 * id + 3) % 20 AS site FROM (
                    SELECT range AS id, (hash(4 * range) % 10 = 0)::INTEGER AS y
                    FROM range({ROWS})))
                TO '{path}'""")

        def measure(work):
            script = CHILD.format(work=work, threads=_core.thread_count())
            output = subprocess.check_output([sys.executable, "-c", script, path, tmp_path / "tmp"])
            return tuple(map(float, output.split()))

        return measure

    yield extract
    for path in tmp_path.glob("extract.*"):
        path.unlink()


@pytest.fixture
def compare(figure):
    def compare(row, own, baseline, target):
        (seconds, cpu, peak), (base_seconds, base_cpu, base_peak) = own, baseline
        measured = (
            f"{seconds:.3g} s and {peak:.0f} MB; DuckDB {base_seconds:.3g} s and {base_peak:.0f} MB"
            f"; {seconds / base_seconds:.2f} times ({cpu / base_cpu:.2f} in CPU time)"
        )
        figure(f"{row}, {ROWS:,} rows", measured, target)

    return compare


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("extract.parquet", "read_parquet('{path}')", "1.5 times"),
        (
            "extract.csv",
            "read_csv('{path}', header = true, auto_detect = false, "
            "columns = {{y: INTEGER, s: INTEGER, site: VARCHAR}})",
            "2 times",
        ),
    ],
    ids=["Parquet", "CSV"],
)
def test_thirteen_levels(extract, compare, figure, name, source, target):
    measure = extract(name, SCALE)
    own = measure(f"(curve := rv.roc('y', 's', data=path)).auc().low > 0.5 and curve.n == {ROWS}")
    for sums in ("count(*), sum(y)", "count(*)"):
        query = f"SELECT s, {sums} FROM {source} GROUP BY s"
        baseline = measure(f'len(engine().execute(f"{query}").fetchall()) == 13')
        compare(f"curve and AUC interval from {name}, beside {sums}", own, baseline, target)

    seconds, _, peak = measure("'AUC' in str(rv.validate('y', 's', 6, by='site', data=path))")
    figure("the whole report on it, 20 groups", f"{seconds:.3g} s and {peak:.0f} MB", "500 MB")


def test_distinct_scores(extract, compare):
    measure = extract("extract.parquet", CONTINUOUS)
    query = "SELECT s, y FROM read_parquet('{path}') ORDER BY s"
    batches = f'engine(memory_limit="1GB").sql(f"{query}").to_arrow_reader(1 << 20)'
    baseline = measure(f"sum(map(len, {batches})) == {ROWS}")
    own = measure(f"rv.validate('y', 's', data=path, memory_limit='1GB').cohort.n == {ROWS}")
    compare("the whole report, distinct scores", own, baseline, "2 times, within 1,000 MB")
