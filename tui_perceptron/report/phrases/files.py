"""Messages about reading and writing files, their formats, and the layout of delimited text."""

FILE_PHRASES = {
    "cannot_read": "Cannot read {path}: {why}.",
    "no_file": "There is no file {path}. Check the path, or name an example: {examples:join , }.",
    "too_many_bytes": "{file} holds more than the limit of {gigabytes:g} GB. Use a part of it.",
    "empty_file": "{file} is empty.",
    "damaged_archive": "{file} is a damaged {packing} file, or a locked one: {why}.",
    "several_tables": "{file} holds {tables:list 10}. {Give} {--sheet:{member:?{member}/NAME}} to"
    " choose one.",
    "member_chosen": "Read {member}, and not {others:list}; {give} {--sheet} for another.",
    "unknown_format": "{file} is not in a format that can be read. Unpack it, or save it as CSV;"
    " if it is text, {give} {--encoding}.",
    "wrong_encoding": "{file} cannot be read as {encoding}. {Give} {--encoding}, such as utf-8 or"
    " cp1251.",
    "arff_without_rows": "{file} has no attributes, or no rows under @data.",
    "arff_statement": "Line {line} of {file} is neither an @attribute nor @data.",
    "arff_type": "Line {line} of {file}: an attribute of the type {type} cannot be a column.",
    "arff_row": "Line {line} of {file} needs {needed} values, one for each attribute. Write ? for"
    " one that is missing.",
    "arff_sparse_row": "Line {line} of {file} must be pairs of an attribute's number, from 0 to"
    " {last}, and its value.",
    "arff_weights": "The rows' weights are not used: each row counts once.",
    "arff_cell": "{at}: {cell:quoted} is not {nominal:?one of its labels|a number}, as the"
    " @attribute line demands. Correct it, or write ? in its place.",
    "fann_row": "Line {line} of {file} must hold only numbers.",
    "fann_counts": "Line 1 of {file} counts {rows:,} rows of {inputs:,} + {outputs:,} numbers, but"
    " {found:,} numbers follow. Correct it.",
    "taken_for_fann": "Line 1 was taken for FANN's counts; if it is a row, {give}"
    " {--separator:space}.",
    "unused_inputs": "The model has no use for the inputs after x{last}.",
    "libsvm_row": "Line {line} of {file} must be a target and then pairs such as 3:0.5.",
    "libsvm_from_zero": "{file} counts its inputs from 0, and the model's from 1. Renumber them.",
    "needs_pyarrow": "{file} is Parquet, which needs the extra parquet: run pip install"
    " '.[parquet]' in the project's folder, or pip install pyarrow.",
    "damaged_parquet": "{file} is a damaged Parquet file: {why}",
    "no_rows": "{file} has no rows.",
    "model_for_table": "{file} is a model; a table is needed here.",
    "damaged_json": "{file} is damaged JSON: {why}.",
    "json_lists": "The lists in {file} are no columns of one table: {sizes:list}.",
    "json_record": "Row {row} of {file} is no record, as the first one is.",
    "json_row": "Row {row} of {file} is not a plain list of {needed} values.",
    "list_size": "{key} has {size:,}",
    "damaged_workbook": "{file} is not a workbook that can be read ({why}). Save it as .xlsx or"
    " .csv.",
    "empty_sheet": "{sheet:?Sheet {sheet} is empty|{file} has only empty sheets}.",
    "no_sheet": "{file} has no sheet {sheet}. Its sheets are {sheets:list 10}.",
    "sheet_chosen": "Read sheet {sheet}, of {sheets:list}; {give}"
    " {--sheet:{member:?{member}/NAME}} for another.",
    "far_cells": "Left out as far from the table: {cells:list}.",
    "uncomputed": "{at}: its formula has no saved value. Open the workbook in a spreadsheet, and"
    " save it.",
    "scattered_cells": "Sheet {sheet} has {filled:,} filled cells, scattered as far as {last}."
    " Delete those outside the table, or copy the table to a new workbook.",
    "unequal_columns": "The columns differ in their number of rows: {fewest:,} and {most:,}.",
    "empty_data": "The data has no rows.",
    "path_for_cells": "Cells are needed, not {given}. read_table reads a path, and {--target}"
    " names a column.",
    "not_rows": "The data must be rows of cells, and not empty.",
    "nested_column": "Each column must be a plain list of cells.",
    "unequal_rows": "The rows must all have the same number of cells.",
    "reordered_rows": "Two parts of the data have the same row labels in different orders. Give"
    " y.loc[x.index] to match them by label, or y.to_numpy() by position.",
    "cannot_write": "Cannot write {path}: {why}.",
    "is_folder": "it is a folder; add a file name",
    "no_folder": "there is no folder {folder}",
    "no_permission": "there is no permission to write there",
    "being_read": "that file is being read; choose another name",
    "a_model": "a model",
    "these_weights": "this layer's weights",
    "faulty_part": "there is a fault in its {part}",
    "other_kind": "{path} exists and is not {kind}. Choose another name, or {give} {--force:on} to"
    " replace it.",
    "cannot_make": "Cannot make the folder {path}: {why}.",
    "bad_weights_file": "{--init:named}: {path} must hold a row of numbers for each neuron, with"
    " no gaps.",
    "newer_model": "{file} has format version {version}, and this program reads up to {latest}."
    " Upgrade tui-perceptron.",
    "damaged_model": "{file} is damaged or is not a model ({why}). Train and save it again.",
    # The layout of delimited text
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
