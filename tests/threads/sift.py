"""Prints the reports in a folder of ThreadSanitizer's logs that concern smelt, and fails on any.

DuckDB is not instrumented, so its atomics are invisible and its calls to libc look like races. A
suppression would also hide smelt's code that DuckDB calls back, or the locks that order such calls.
So a race is passed over only if DuckDB's own code made both accesses.
"""

import re
import sys
from pathlib import Path

ACCESS = re.compile(r"^  (?:Previous )?(?:atomic )?(?:read|write) of size.*\n((?:    #.*\n)+)",
                    re.M | re.I)
RUNTIMES = re.compile(r"libtsan|libc\.so")
DUCKDB = re.compile(r"libduckdb|libstdc\+\+|operator (new|delete)")  # smelt has no C++


def is_duckdbs_access(stack):
    frames = [frame for frame in stack.splitlines()
              if DUCKDB.search(frame) or not RUNTIMES.search(frame)]
    return frames and DUCKDB.search(frames[0])


def is_duckdbs_own(report):
    stacks = ACCESS.findall(report)
    return stacks and all(map(is_duckdbs_access, stacks))


def main(folder):
    reports = [report for log in sorted(Path(folder).iterdir())
               for report in log.read_text().split("=" * 18 + "\n") if "WARNING" in report]
    ours = [report for report in reports if not is_duckdbs_own(report)]
    print(*ours, f"{len(ours)} reports, and {len(reports) - len(ours)} inside DuckDB", sep="\n")
    return bool(ours)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
