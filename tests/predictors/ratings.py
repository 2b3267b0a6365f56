"""A few model-written rows, laid out like Brysbaert's ratings. The numbers are made up."""

ROWS = [
    ["Word", "Bigram", "Conc.M", "Percent_known"],
    ["drought", "0", "3.5", "0.96"],
    ["abate", "0", "1.9", "0.86"],
    ["null", "0", "1.5", "0.90"],
    ["true", "0", "1.6", "1.00"],
    ["ID card", "1", "4.8", "1.00"],
]
SHARES = {"drought": 0.96, "abate": 0.86, "null": 0.9, "true": 1.0, "id card": 1.0}
SMALL = {"forest_trees": 10, "bagged_trees": 5, "boosting_rounds": 20, "epochs": 3}


def table(rows=ROWS, separator="\t"):
    return "".join(separator.join(row) + "\r\n" for row in rows)


def ensemble_options(request):
    folder = request.getfixturevalue("tmp_path_factory").mktemp("norms")
    (folder / "ratings.txt").write_text(table())
    return {"norms": folder, "settings": SMALL}
