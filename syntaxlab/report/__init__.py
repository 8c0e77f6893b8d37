"""report.html: one file that a linguist can open from an e-mail, with no code and no network."""

from syntaxlab.report.page import write_report, write_search_report

__all__ = ["write_report", "write_search_report"]
