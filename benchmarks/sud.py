"""The speed of the pack `sud`, with an enhanced graph to drop and without."""

from harness import heading, row, tool, words_in


def run(bench):
    heading("Input", "Words", "One core, words a second", "All cores, words a second")
    for name, deps in (("As it is", True), ("With DEPS blank", False)):
        corpus = bench.corpus(deps=deps)
        command = [tool("arcwise"), "repair", corpus, "--rules", "sud", "--no-cache"]
        times, _ = bench.race([*command, "--jobs", "1"], command, runs=min(3, bench.runs))
        words = words_in(corpus)
        row(name, f"{words:,}", *(f"{words / time:,.0f}" for time in times))
