"""One class of Kuhn robots, and how to save it as a sheet."""

import csv

from openpyxl import Workbook

from poker.kuhn.game import Game

GENES = Game().gene_names
CLASS = {
    "Café bot": [0.25, 0, 1, 0, 0.5, 1, 0, 0.5, 1, 0.25, 0, 1],
    "Thirds": [1 / 3, 0, 1, 0, 1, 1, 0, 1, 1, 1 / 3, 0, 1],
    "Percent": [0.2, 0.5, 1, 0, 0.6, 1, 0, 0.4, 1, 0.1, 0.5, 1],
}
HEAD, ROWS = ["name", *GENES], [[name, *genes] for name, genes in CLASS.items()]


def save(path, rows):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path
