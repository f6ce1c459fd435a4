"""Our CMA-ES must need about as many evaluations as the `cmaes` package does."""

import json
import statistics
import subprocess
from pathlib import Path

import numpy as np
from cmaes import CMA, SepCMA

OURS = Path(__file__).parents[2] / "target" / "release" / "examples" / "cma_evaluations"
FUNCTIONS = {
    "sphere": lambda x: x @ x,
    "ellipsoid": lambda x: 1e6 ** np.linspace(0, 1, len(x)) @ x**2,
    "rosenbrock": lambda x: sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2),
}


def evaluations(function, diagonal, seed):
    optimiser = (SepCMA if diagonal else CMA)(mean=np.full(10, 0.5), sigma=0.5, seed=seed)
    count = 0
    while count < 20_000:
        scored = [(x, function(x)) for x in (optimiser.ask() for _ in range(optimiser.population_size))]
        count += len(scored)
        if min(cost for _, cost in scored) < 1e-8:
            break
        optimiser.tell(scored)
    return count


cases = [json.loads(line) for line in subprocess.check_output([OURS]).splitlines()]
for case in cases:
    ours = statistics.median(case["evaluations"])
    theirs = statistics.median(
        evaluations(FUNCTIONS[case["function"]], case["diagonal"], s) for s in range(15)
    )
    print(f"{case['function']}, diagonal={case['diagonal']}: {ours} evaluations, against {theirs}")
    # The package's diagonal form has no active update, so ours may be a good deal quicker there.
    assert (0.5 if case["diagonal"] else 0.85) < ours / theirs < 1.15
print(f"{len(cases)} passed, 0 failed")
