#!/usr/bin/env python3
"""Fits the network that scores stretches, on what dump.js wrote. It needs NumPy.

  fit.py --fit A.signals... --report B.signals... [--without SIGNAL...] [--write src/query/rank/weights.json]

For each needed place it raises the chance of the stretches that hold it. The recall that it prints comes from a rough
copy of the packing, and serves to compare fits. The scorers give the true figures.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

HIDDEN = 24
EPOCHS = 14
DECAY = 0.005
PRIOR_POWER = 3.0
ROOM = 10_800
# There are far fewer reports and questions than commits.
REPEATS = {"commit": 1, "change": 2, "how": 6}


@dataclass
class Task:
    kind: str
    signals: np.ndarray
    offsets: np.ndarray
    candidates: list[dict]
    gold: list[dict]
    # For each needed place, the share of it that each candidate shows.
    holds: np.ndarray


def read(paths: list[str]) -> tuple[list[Task], list[str]]:
    tasks, names = [], []
    for path in paths:
        for line in open(path, encoding="utf8"):
            row = json.loads(line)
            candidates, names = row["candidates"], row["names"] or names
            holds = np.zeros((len(row["gold"]), len(candidates)), np.float32)
            for place, shares in zip(row["gold"], holds):
                is_function = "body" in place
                lines = set(range(place["body"], place["lines"][1] + 1) if is_function else place["lines"])
                for at, candidate in enumerate(candidates):
                    if candidate["file"] == place["file"]:
                        shares[at] = len(lines.intersection(candidate["lines"]))
                # A function is found by half of its lines or 15, and an edit by any line.
                shares /= min(15, max(1, shares.sum() // 2 + 1)) if is_function else 1
            signals = np.array([candidate.pop("signals") for candidate in candidates], np.float32)
            offsets = PRIOR_POWER * np.log(np.array([candidate["prior"] for candidate in candidates], np.float32))
            if candidates:
                tasks.append(Task(row["kind"], signals, offsets, candidates, row["gold"], holds))
    return tasks, names


def fit(tasks: list[Task], columns: list[int], seed: int, hidden: int) -> list[np.ndarray]:
    """Adam, a few tasks at a step. Gives the linear weights, and the hidden weights, biases and outputs."""
    random = np.random.default_rng(seed)
    sample = np.concatenate([task.signals[:150, columns] for task in tasks])
    mean, spread = sample.mean(0), sample.std(0) + 0.1
    shapes = [(len(columns),), (len(columns), hidden), (hidden,), (hidden,)]
    weights = [random.normal(0, 0.08, shape).astype(np.float32) for shape in shapes]
    moments, squares, steps = ([np.zeros(shape, np.float32) for shape in shapes] for _ in range(3))
    order = [task for task in tasks if task.holds.any() for _ in range(REPEATS[task.kind])]
    batch, count = 8, 0
    for epoch in range(EPOCHS):
        for number, at in enumerate(random.permutation(len(order)), 1):
            task = order[at]
            # No signal may be leant on alone.
            inputs = (task.signals[:, columns] - mean) / spread
            inputs *= (random.random(len(columns)) > 0.1) / np.float32(0.9)
            linear, inner, bias, output = weights
            units = np.maximum(inputs @ inner + bias, 0)
            chances = softmax(inputs @ linear + units @ output + task.offsets)
            wanted = (task.holds[task.holds.any(1)] > 0) * (chances + 1e-12)
            error = chances - (wanted / wanted.sum(1, keepdims=True)).mean(0)
            back = np.outer(error, output) * (units > 0)
            for step, part in zip(steps, [error @ inputs, inputs.T @ back, back.sum(0), error @ units]):
                step += part / batch
            if number % batch == 0:
                count += 1
                rate = 0.01 * (1 - epoch / EPOCHS)
                for weight, moment, square, step in zip(weights, moments, squares, steps):
                    step += DECAY * weight
                    moment += 0.1 * (step - moment)
                    square += 0.01 * (step * step - square)
                    weight -= rate * moment / (np.sqrt(square / (1 - 0.99**count)) + 1e-8)
                    step[...] = 0
    linear, inner, bias, output = weights
    return [linear / spread, inner / spread[:, None], bias - (mean / spread) @ inner, output]


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def chances_of(task: Task, columns: list[int], network: list[np.ndarray]) -> np.ndarray:
    linear, inner, bias, output = network
    inputs = task.signals[:, columns]
    return softmax(inputs @ linear + np.maximum(inputs @ inner + bias, 0) @ output + task.offsets)


def recall(task: Task, chances: np.ndarray) -> float:
    best = np.argsort(-chances)[:200]
    rows = [task.candidates[at] for at in best]
    _, files = np.unique([row["file"] for row in rows], return_inverse=True)
    owners = files * 10**6 + np.array([row["owner"] for row in rows])
    first, last = (np.array([row["lines"][end] for row in rows]) for end in (0, -1))
    own = np.array([row["bytes"] for row in rows], float)
    heading, head = np.array([len(row["file"]) + 28.0 for row in rows]), np.full(len(rows), 70.0)
    worth, left, taken = chances[best].copy(), ROOM, []
    while True:
        cost = own + heading + head
        merit = np.where(cost <= left, worth / (np.maximum(cost, 100) / 400) ** 0.8, 0)
        at = merit.argmax()
        if merit[at] <= 0.001:
            return float((task.holds[:, best[taken]].sum(1) >= 0.999).mean())
        taken.append(at)
        left -= cost[at]
        is_next = (abs(first - last[at]) <= 3) | (abs(last - first[at]) <= 3)
        worth[(owners == owners[at]) & is_next] += 0.15 * min(worth[at], 2 * chances[best[at]])
        own[at], heading[files == files[at]], head[owners == owners[at]] = np.inf, 0, 0
        if len(set(files[taken])) == 12:
            heading[heading > 0] = np.inf


def report(label: str, tasks: list[Task], columns: list[int], network: list[np.ndarray]) -> None:
    kinds = defaultdict(list)
    for task in tasks:
        chances = chances_of(task, columns, network)
        held = (task.holds > 0) @ chances
        kinds[task.kind].append([recall(task, chances), (held > 0).mean(), -np.log(held + 1e-3).mean()])
    for kind, rows in kinds.items():
        found, reachable, loss = np.mean(rows, 0)
        print(f"{label} {kind}: {len(rows)} tasks, recall {found:.3f} of {reachable:.3f}, loss {loss:.3f}")


def fit_several(tasks: list[Task], columns: list[int]) -> list[np.ndarray]:
    """The mean of three small networks is one network, and steadier than any of them."""
    linear, inner, bias, output = zip(*(fit(tasks, columns, seed, HIDDEN // 3) for seed in range(3)))
    return [np.mean(linear, 0), np.hstack(inner), np.hstack(bias), np.hstack(output) / 3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ["--fit", "--report", "--without"]:
        parser.add_argument(name, nargs="+", default=[], required=name == "--fit")
    parser.add_argument("--write")
    options = parser.parse_args()
    tasks, names = read(options.fit)
    columns = [column for column, name in enumerate(names) if name not in options.without]
    network = fit_several(tasks, columns)
    report("fitted", tasks, columns, network)
    report("unseen", read(options.report)[0], columns, network)
    if options.write:
        write(options.write, [names[column] for column in columns], network)


def write(path: str, names: list[str], network: list[np.ndarray]) -> None:
    linear, inner, bias, output = (np.round(part.astype(float), 4).tolist() for part in network)
    units = [{"weights": w, "bias": b, "output": o} for w, b, o in zip(zip(*inner), bias, output) if abs(o) > 0.002]
    with open(path, "w", encoding="utf8") as file:
        hidden = ",\n".join(map(json.dumps, units))
        file.write(f'{{"signals": {json.dumps(names)},\n"linear": {json.dumps(linear)},\n"hidden": [\n{hidden}\n]}}\n')


if __name__ == "__main__":
    main()
