"""How close `measure` comes to the time that the backend's latency alone would take."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import DATA, load
from tests.support.server import ModelServer
from tests.support.sites import Project, run_module

PAGES, SECTIONS_PER_PAGE, SAMPLES = 20, 10, 5
LATENCY, CONCURRENCY = 0.5, 8


def main() -> None:
    data = load(DATA / "plain.json")
    drafts = data["sections"]["a02"]
    arrivals: list[float] = []

    def respond(request: object) -> str:
        arrivals.append(time.perf_counter())
        time.sleep(LATENCY)
        return drafts[len(server.requests) % len(drafts)]

    with TemporaryDirectory() as folder, ModelServer(respond) as server:
        project = Project(Path(folder), "mkdocs")
        for name, files in data["sources"].items():
            project.write(f"src/{name}.txt", "\n".join(files.values()))
        for page in range(PAGES):
            headings = (f"# Part {page}.{number}\n" for number in range(SECTIONS_PER_PAGE))
            project.page(f"manual/page{page}", "\n".join(headings))
        project.configure(
            backend=server.backend(concurrency=CONCURRENCY),
            samples=SAMPLES,
            rules=[{"match": "manual/**", "sources": ["src/*.txt"], "brief": "Give the limits."}],
        )
        start = time.perf_counter()
        result = run_module("draft_stability", "measure", cwd=project.root)
        end = time.perf_counter()
    assert result.code == 0, result.output
    floor = len(server.requests) * LATENCY / CONCURRENCY
    print(f"{len(server.requests)} calls, against calls × latency ÷ concurrency:")
    print(f"  the whole command, with the import of LiteLLM: {(end - start) / floor:.2f} times")
    print(f"  from the first call: {(end - arrivals[0]) / floor:.2f} times")


if __name__ == "__main__":
    main()
