"""Inputs whose cost must grow no faster than their size. Each writes its files into a folder, and returns the arguments
of dq together with one metric of the first measure that shows whether the answer is right."""
import json
from pathlib import Path


def lines(path: Path, records) -> None:
    with path.open("w") as out:
        out.writelines((record if isinstance(record, str) else json.dumps(record)) + "\n" for record in records)


def check(source: str, measure: str, *flags) -> list:
    return ["measure", source, "--check", measure, *flags]


def accuracy(folder: Path, source: str, target: str, more: str) -> list:
    (folder / "dq.yaml").write_text(f"sources: {{a: {source}, b: {target}}}\n"
                                    f"measures: [{{type: accuracy, source: a, target: b, {more}}}]")
    return ["measure"]


def columns(path: Path, width: int, changed: int = -1) -> None:
    cells = lambda row: (f"v{row % 7}" if column % 3 == 2 else str(row * (column + 1) + (0 < column == changed))
                         for column in range(width))
    lines(path, [",".join(f"c{column}" for column in range(width)), *(",".join(cells(row)) for row in range(200))])


def wide_accuracy(folder: Path, n: int):
    columns(folder / "a.csv", n), columns(folder / "b.csv", n, changed=1)
    return accuracy(folder, "a.csv", "b.csv", "key: [c0]"), "changed", 200


def wide_profiling(folder: Path, n: int):
    columns(folder / "a.csv", n)
    return check("a.csv", "{type: profiling}"), "total", 200


def groups(folder: Path, n: int):
    lines(folder / "a.jsonl", ({"shop": row % n, "price": row % 997 / 4, "name": f"n{row % 13}"} for row in range(10 * n)))
    return check("a.jsonl", "{type: profiling, columns: [price, name], by: [shop]}", "--memory", "512MB"), "total", 10 * n


def one_key(folder: Path, n: int):
    lines(folder / "a.jsonl", ({"id": 1, "v": row} for row in range(n)))
    lines(folder / "b.jsonl", ({"id": 1, "v": row + n // 2 + 0.25} for row in range(n)))
    return accuracy(folder, "a.jsonl", "b.jsonl", "key: [id], match: any, tolerance: {v: 0.5}"), "matched", n // 2


def small_files(folder: Path, n: int):
    (folder / "parts").mkdir()
    for part in range(n):
        lines(folder / "parts" / f"{part}.csv", ["id,name", *(f"{part}-{row},Pear" for row in range(10))])
    return check("parts", "{type: duplication, columns: [id]}"), "distinct", 10 * n


def ids_as_names(folder: Path, n: int):
    lines(folder / "a.jsonl", ({f"user{row}": 1} for row in [*range(n), 0]))
    return check("a.jsonl", "{type: duplication}"), "duplicate", 1


def cut_off(folder: Path, n: int):
    lines(folder / "a.jsonl", [*(f'{{"id":{row},"v":' for row in range(n)), {"id": 0, "v": 1}])
    return check("a.jsonl", "{type: completeness}"), "total", 1


# Each shape with its smaller size.
ALL = [
    ("Accuracy of 200 rows; n columns", wide_accuracy, 200),
    ("Profiling of 200 rows; n columns", wide_profiling, 200),
    ("`match: any` with a tolerance; one key n times", one_key, 2000),
    ("n small CSV files", small_files, 300),
    ("Whole-row duplication; n records whose field names are ids", ids_as_names, 900),
    ("n JSON lines that are cut off after a colon", cut_off, 10_000),
    # This is last, because reading its large result raises the peak memory that later child processes inherit.
    ("Profiling with `--memory 512MB`; n groups of `by`", groups, 9000),
]
