"""The annotation scheme: a sheet's columns and their labels."""

from syntaxlab.annotation.sheets import Layout

#: The version of the sheets that we write, in their column `sheet_format`. A sheet without it is read as 1.
FORMAT = 1

ISSUES = ("spelling", "space", "missing material", "extra material", "punctuation & symbol")
ORIGINS = ("historic", "ocr", "genre", "preprocessing", "unknown", "other")

#: The paper's five columns, each with the other names that its own sheets use.
ANSWERS = {
    "is_sent": ("is_sent", "is_sentence"),
    "has_issues": ("has_issues", "has_errors"),
    "issues": ("issues", "errors"),
    "origin_of_issues": ("origin_of_issues", "origin_of_errors", "origination_of_errors"),
    "correction": ("correction",),
}
COLUMNS = ("sent_id", "date", "text", *ANSWERS, "comments", "sheet_format")
LAYOUT = Layout(
    version="sheet_format",
    format=FORMAT,
    answers=ANSWERS,
    needs=[("text",), ("date",), ANSWERS["is_sent"]],
    cure=f"An annotation sheet needs the columns text, date, {', '.join(ANSWERS)}.",
    widths={"sent_id": 14, "text": 70, "issues": 22, "origin_of_issues": 22, "correction": 70, "comments": 30},
    choices=dict.fromkeys(("is_sent", "has_issues"), ("TRUE", "FALSE"))
    | {"issues": ISSUES, "origin_of_issues": ORIGINS},
)

GUIDE = {
    "is_sent": "TRUE if the text is one whole sentence. Small faults, such as in spelling, are allowed.",
    "has_issues": "For a sentence: TRUE if anything in it is faulty or out of date.",
    "issues": "The kind of each issue. For several, type them with semicolons: spelling; space",
    "origin_of_issues": "One origin for each issue, in the same order: historic; ocr",
    "correction": "For a sentence with issues: the whole sentence, corrected.",
}
