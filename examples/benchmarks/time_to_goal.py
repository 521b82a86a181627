"""How much sooner than its peers does Levenberg-Marquardt reach the same training error?"""

import argparse
import logging
import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from peers import installed_peers, ours
from tasks import Task, all_tasks
from unseen_tasks import unseen_tasks

from neuralobj import Network, SampledLevenbergMarquardt

OURS = {"plain LM": ours, "sampled LM": partial(ours, kind=SampledLevenbergMarquardt)}
PATIENCE = 15  # a peer misses if it takes this many times our time, and at least half a second


class Finished(BaseException):
    """Not an Exception, which some peers would catch."""


def seconds_to_goal(
    contestant: Callable, task: Task, seed: int, limit: float, start: Network | None = None
) -> float:
    def report(mse: float) -> None:
        seconds = time.perf_counter() - started
        if mse <= task.goal or seconds > limit:
            raise Finished(seconds if seconds <= limit else math.inf)

    time.sleep(0.2)  # lets the last contestant's threads go to sleep
    started = time.perf_counter()
    try:
        contestant(task, seed, report, start)
    except Finished as finished:
        return finished.args[0]
    except ValueError:  # scikit-learn's SGD, when it diverges
        pass
    return math.inf


def race(task: Task, peers: dict, seeds: int, same_start: bool = False) -> dict[str, list[float]]:
    """Everyone's times, seed by seed, interleaved. One untimed run comes first."""
    limit = max(0.5, PATIENCE * seconds_to_goal(ours, task, seeds, 60))
    contestants = {**OURS, **peers}
    for contestant in peers.values():
        seconds_to_goal(contestant, task, seeds, 0)
    times = {name: [] for name in contestants}
    for seed in range(seeds):
        start = Network(task.sizes, seed=seed) if same_start else None
        for name, contestant in contestants.items():
            if times[name].count(math.inf) <= seeds // 2:  # else its median is already infinite
                times[name].append(seconds_to_goal(contestant, task, seed, limit, start))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder with concrete.txt and so on")
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument("--only", default="", help="run the tasks whose names contain this")
    parser.add_argument("--same-start", action="store_true", help="give peers our initial weights")
    parser.add_argument("--unseen", action="store_true", help="the tasks that nothing was tuned on")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # torch-LM logs each failed Cholesky

    peers, ratios = installed_peers(), {name: [] for name in OURS}
    for task in unseen_tasks() if options.unseen else all_tasks(options.data):
        if options.only not in task.name:
            continue
        times = race(task, peers, options.seeds, options.same_start)
        medians = {name: statistics.median(values) for name, values in times.items()}
        print(f"\n{task.name}, goal {task.goal:.3g}")
        for name in sorted(medians, key=medians.get):
            reached = f"{sum(map(math.isfinite, times[name]))}/{len(times[name])}"
            print(f"  {name:20}{1000 * medians[name]:10.1f} ms   reached {reached}")
        for name in OURS if peers else ():
            ratios[name].append(min(medians[peer] for peer in peers) / medians[name])
            print(f"  fastest peer / {name} = {ratios[name][-1]:.1f}", flush=True)
    for name, found in ratios.items():
        if found:
            mean = math.prod(found) ** (1 / len(found))
            print(f"{name}: geometric mean {mean:.1f}, least {min(found):.1f}")


if __name__ == "__main__":
    main()
