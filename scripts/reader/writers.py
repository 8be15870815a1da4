"""The real writers, under their common options."""

import csv
import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from samples import NAMES_OF_TURNS, Sample


@dataclass
class Written:
    library: str
    call: str
    contents: bytes
    # Whether these are the call's default options, and they keep all that the table says.
    must_be_read: bool


def _has_names(sample: Sample) -> bool:
    """Whether the table cannot be understood without its column names."""
    return str(sample.table.columns[0]) in ("id", "note") or bool(set(NAMES_OF_TURNS) & set(sample.table.columns))


def by_pandas(sample: Sample) -> Iterator[Written]:
    table = sample.table
    defaults = ["to_csv()", "to_json()", "to_csv(sep='\\t')", "to_json(orient='records')"]
    # Without the index, the lone name 0 could be a move.
    defaults += ["to_csv(index=False)"] * ([str(name) for name in table.columns] != ["0"])
    calls: dict[str, Callable[[], str]] = {
        "to_csv()": table.to_csv,
        "to_csv(index=False)": lambda: table.to_csv(index=False),
        "to_csv(header=False)": lambda: table.to_csv(header=False),
        "to_csv(index=False, header=False)": lambda: table.to_csv(index=False, header=False),
        "to_csv(sep='\\t')": lambda: table.to_csv(sep="\t"),
        "to_csv(sep=' ', index=False)": lambda: table.to_csv(sep=" ", index=False),
        "to_csv(sep=';', decimal=',')": lambda: table.to_csv(sep=";", decimal=","),
        "to_csv(quoting=ALL)": lambda: table.to_csv(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
        "to_csv(float_format='%.3e')": lambda: table.to_csv(float_format="%.3e"),
        "to_csv(index_label=False)": lambda: table.to_csv(index_label=False),
        "to_json()": table.to_json,
        "to_json(indent=2)": lambda: table.to_json(indent=2),
        "to_json(orient='records')": lambda: table.to_json(orient="records"),
        "to_json(orient='records', lines=True)": lambda: table.to_json(orient="records", lines=True),
        "to_json(orient='index')": lambda: table.to_json(orient="index"),
        "to_json(orient='split')": lambda: table.to_json(orient="split"),
        "to_json(orient='values')": lambda: table.to_json(orient="values"),
        "to_json(orient='table')": lambda: table.to_json(orient="table"),
        "to_string()": table.to_string,
        "to_string(index=False)": lambda: table.to_string(index=False),
        "to_markdown()": table.to_markdown,
    }
    if len(table.columns) == 1:
        defaults += ["Series.to_csv()", "Series.to_json()"]
        calls |= {"Series.to_csv()": table.iloc[:, 0].to_csv, "Series.to_json()": table.iloc[:, 0].to_json}
    for call, write in calls.items():
        yield Written("pandas", call, write().encode(), call in defaults)
    yield Written("pandas", "to_csv(encoding='utf-16')", table.to_csv().encode("utf-16"), False)


def by_numpy(sample: Sample) -> Iterator[Written]:
    if sample.array is None:
        return
    array = sample.array
    with np.printoptions(threshold=sys.maxsize):
        for call, text in [("str()", str(array)), ("repr()", repr(array))]:
            yield Written("NumPy", call, text.encode(), not _has_names(sample))
        yield Written("NumPy", "print each", "\n\n".join(str(row) for row in array).encode(), False)
    yield Written("NumPy", "str(), cut short", np.array2string(array, threshold=20).encode(), False)
    if array.dtype.kind == "U":
        return
    flat = array.reshape(len(array), -1)
    names = [str(name) for name in sample.table.columns[: flat.shape[1]]]
    for call, fmt, delimiter, header, comments in [
        ("savetxt()", "%.18e", " ", "", "# "),
        ("savetxt(delimiter=',')", "%.18e", ",", "", "# "),
        ("savetxt(fmt='%d')", "%d", " ", "", "# "),
        ("savetxt(fmt='%g')", "%g", ",", "", "# "),
        ("savetxt(fmt='%.1f', delimiter='\\t')", "%.1f", "\t", "", "# "),
        ("savetxt(header=…)", "%.18e", " ", " ".join(names), "# "),
        ("savetxt(fmt='%d', delimiter=',', header=…)", "%d", ",", ",".join(names), "# "),
        ("savetxt(fmt='%d', header=…, comments='')", "%d", ",", ",".join(names), ""),
    ]:
        file = io.BytesIO()
        np.savetxt(file, flat, fmt=fmt, delimiter=delimiter, header=header, comments=comments)
        is_whole = not _has_names(sample) and array.ndim < 4
        yield Written("NumPy", call, file.getvalue(), call == "savetxt()" and is_whole)
    if array.ndim == 3:
        file = io.BytesIO()
        np.savetxt(file, array.reshape(-1, array.shape[2]))
        yield Written("NumPy", "savetxt(), a row a line", file.getvalue(), True)


def by_python(sample: Sample) -> Iterator[Written]:
    records = sample.table.astype(object).where(sample.table.notna(), None).to_dict("records")
    rows = [list(record.values()) for record in records]
    styles: list[tuple[str, str, Literal[0, 1, 2], bool]] = [
        ("writer()", "excel", csv.QUOTE_MINIMAL, True),
        ("writer(), no header", "excel", csv.QUOTE_MINIMAL, False),
        ("writer(dialect='excel-tab')", "excel-tab", csv.QUOTE_MINIMAL, True),
        ("writer(dialect='unix')", "unix", csv.QUOTE_ALL, True),
        ("writer(dialect='unix'), no header", "unix", csv.QUOTE_ALL, False),
        ("writer(quoting=NONNUMERIC)", "excel", csv.QUOTE_NONNUMERIC, True),
    ]
    for call, dialect, quoting, has_header in styles:
        file = io.StringIO()
        csv.writer(file, dialect, quoting=quoting).writerows([list(sample.table.columns)] * has_header + rows)
        yield Written("csv", call, file.getvalue().encode(), call == "writer()")
    texts = {
        "dump(records)": json.dumps(sample.table.to_dict("records")),
        "dump(columns)": json.dumps(sample.table.to_dict("list")),
        "dump(records, indent=2)": json.dumps(records, indent=2),
        "dump({'data': records}, sort_keys=True)": json.dumps({"data": records, "version": "1.0"}, sort_keys=True),
        "dump(rows)": json.dumps(rows),
        "dumps(record), a line each": "\n".join(json.dumps(record) for record in records),
        "dumps(row), a line each": "\n".join(json.dumps(row) for row in rows),
    }
    if sample.array is not None:
        texts["dump(array.tolist())"] = json.dumps(sample.array.tolist())
    for call, text in texts.items():
        yield Written("json", call, text.encode(), call in ("dump(records)", "dump(columns)"))


R_CALLS = [
    "write.csv(x, f)",
    "write.csv2(x, f)",
    "write.table(x, f)",
    "writeLines(jsonlite::toJSON(x), f)",
    "write.csv(x, f, row.names = FALSE)",
    "write.csv(x, f, quote = FALSE)",
    "write.table(x, f, sep = '\\t', quote = FALSE)",
    "write.table(x, f, sep = ',')",
    "write.table(x, f, row.names = FALSE)",
    "write.table(x, f, col.names = FALSE)",
    "write.table(x, f, row.names = FALSE, col.names = FALSE)",
    "write.table(`rownames<-`(x, 3 * seq_len(nrow(x))), f)",
    "capture.output(print(x), file = f)",
    "writeLines(jsonlite::toJSON(x, dataframe = 'columns'), f)",
    "writeLines(jsonlite::toJSON(x, dataframe = 'values', pretty = TRUE), f)",
]
R_DEFAULTS = R_CALLS[:4]


def _for_r(table: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The table with R's names for columns that have none, and the classes of its columns."""
    named = table.rename(columns=lambda name: f"V{name + 1}" if isinstance(name, int) else name)
    classes = ["'numeric'" if kind.kind in "if" else "'character'" for kind in table.dtypes]
    return named, f"c({', '.join(classes)})"


def by_r(all_samples: list[Sample], folder: Path) -> list[list[Written]]:
    """R starts slowly, so one run writes the files of all these samples."""
    script = ["options(width = 10000)"]
    for number, sample in enumerate(all_samples):
        table, classes = _for_r(sample.table)
        table.to_csv(folder / f"{number}.csv", index=False)
        script.append(f"x <- read.csv('{number}.csv', colClasses = {classes})")
        script += [f"f <- '{number}-{index}'; {call}" for index, call in enumerate(R_CALLS)]
    (folder / "write.R").write_text("\n".join(script))
    subprocess.run(["Rscript", "write.R"], cwd=folder, check=True)
    return [
        [
            Written("R", call, (folder / f"{number}-{index}").read_bytes(), call in R_DEFAULTS)
            for index, call in enumerate(R_CALLS)
        ]
        for number in range(len(all_samples))
    ]
