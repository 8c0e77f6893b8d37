"""The annotation scheme: a sheet's columns and their labels."""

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
NEEDS = [("text",), ("date",), ANSWERS["is_sent"]]

GUIDE = {
    "is_sent": "TRUE if the text is one whole sentence. Small faults, such as in spelling, are allowed.",
    "has_issues": "For a sentence: TRUE if anything in it is faulty or out of date.",
    "issues": "The kind of each issue. For several, type them with semicolons: spelling; space",
    "origin_of_issues": "One origin for each issue, in the same order: historic; ocr",
    "correction": "For a sentence with issues: the whole sentence, corrected.",
}
