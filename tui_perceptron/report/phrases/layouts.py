"""Of how a table of text is laid out."""

LAYOUT_PHRASES = {
    "open_quote": "Line {line} opens a quote that is never closed.",
    "unreadable_rows": "The rows cannot be read: {why}",
    "too_many_cells": "Line {line} has too many cells. Remove the extra ones, put quotes around a"
    " cell that holds the separator, or {give} {--separator}.",
    "short_row": "Line {line} has {cells} of {needed} cells, and spaces do not show which is"
    " missing. Write ? in its place.",
    "comments": "Comment lines among the data were skipped: {count}.",
    "tall_cell": "A quoted cell runs over several lines; if it should not, check the quotes.",
    "summaries": "Left out as summing up other rows: {lines:lines}.",
    "doubtful_totals": "Kept as data, though labelled as a total, as it is not their sum:"
    " {lines:lines}.",
    "short_header": "Line {line} has {cells} cells, but the header on line {header} names {names}."
    " Mend it, or {give}{lacks_one:? {--header:yes} if the first column names the rows,}"
    " {--skip:{skip}} if it is a title, or {--separator}.",
    "header_in_doubt": "Line {line} was taken for {named:?the header|data}; if it is not, {give}"
    " {named:?{--header:no}|{--header:yes}}.",
    "not_a_table": "{file} is not a table: {why}. Check its quotes.",
    "no_lines": "{file} has no rows{skip:? after line {skip}}.",
    "only_a_header": "{file} has a header but no rows. If that line is data, {give} {--header:no}.",
    "long_line": "Line {line} is too long for a row of a table.",
    "skipped_lines": "Skipped {last:?lines {first} to {last}|line {first}},"
    " {above:?above the table|under the header}.",
    "mark_in_doubt": "The mark in {cell} was taken for a decimal mark; {give} {--decimal} to"
    " change that.",
    "lone_column": "It has one column; if that is wrong, {give} {--separator}.",
    "blank_lines": "Blank, and so without an answer: {lines:lines}.",
    "all_missing": "Every cell of {file} is missing.",
}
