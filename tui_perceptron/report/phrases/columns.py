"""Messages about cells, columns, their roles, and matching them to a model."""

COLUMN_PHRASES = {
    "value_count": "The model needs {needed:count value} ({inputs:list 10}), not {given}.",
    "target_count": "The model has {needed:count target} ({targets:list 10}), not {given}.",
    "typed_word": "{column} must be a number, not {typed:quoted}.",
    "typed_either_way": "{column}: {typed} may be {values:join  or }. Type one of those.",
    "at": "{in_file:?Line|Row} {line}, column {column}",
    "either_way": "{at}: {cell} may be {point:g} or {comma:g}. {Give} {--decimal:point|comma}.",
    "stray_word": "{at}: {cell:quoted} is not a number. Correct or empty"
    " it{may_be_header:?, or {give} {--header:yes} if it is a name}.",
    "infinity": "{at}: an infinity cannot be learnt from. Correct or empty the cell.",
    "other_mark": "{at}: {cell} does not fit the decimal {comma:?comma|point} that {--decimal}"
    " asks for.",
    "mixed_currencies": "Column {column} mixes {signs:list}. Convert it to one currency.",
    "mixed_units": "{at} is in {unit}, and most of the column in {usual}. Convert it.",
    "sentinels": "Taken for a gap in {columns:list 3}: {values:list}. If that is a real value,"
    " {give} {--na:none}.",
    "likelier_target": "The target is the last column, {target}, but {column} looks likelier. For"
    " that, {give} {--target:{column}}.",
    "taken_for_codes": "The numbers of {columns:list} were taken for labels, not amounts.",
    "is_rare_codes": "holds codes, too few of which repeat",
    "faulty_column": "{fault} Or ignore the column"
    " ({--ignore}){may_be_labels:?, or {give} {--text} if it holds labels}.",
    "ignored_column": "Column {column} is ignored: it {why}.",
    "is_dates": "holds times of day, or dates that are not read as such",
    "day_or_month": "Column {column} {why}.",
    "either_order": "has dates such as {cell}, which may be day first or month first. Write them"
    " as 2024-01-31",
    "half_converted": "has dates of which a spreadsheet converted only those up to the 12th, and"
    " so swapped their day and month. Import the original file again, with the dates as text",
    "date_order": "The dates of {column} were read {day_first:?day|month} first, which spaces them"
    " evenly. If that is wrong, write them as 2024-01-31.",
    "unread_dates": "Taken for a gap in {column}: {cells:count cell} with no likely date, such as"
    " {cell:quoted} on line {line:,}.",
    "no_date": "Column {column} must hold dates such as {example}, but line {line} of {table} has"
    " {cell:quoted}.",
    "no_time": "Column {column} cannot give the time: {cell:quoted} is no date or number.",
    "date_unused": "Column {column} is no input: held-out rows gained nothing from it.",
    "taken_for_group": "Group id, so no input: {columns:list}. To undo, {give} {--group:none}.",
    "is_row_names": "only names the rows",
    "is_remark": "is a remark beside the table",
    "is_empty": "is empty",
    "is_sparse_text": "is text that most rows lack",
    "is_free_text": "is text in which most values differ",
    "is_codes": "holds codes, some with letters",
    "whole_numbers": "The whole numbers of {column} were taken for {as_classes:?classes|amounts}."
    " For {as_classes:?amounts|classes}, {give} {as_classes:?{--classes:no}|{--classes:yes}}.",
    "one_hot": "{columns:list} mark one class a row, so they are learnt as one target, {target}."
    " To keep them apart, {give} {--activation:tanh}.",
    "filled": "Gaps were filled from the training rows: {columns:list 6}.",
    "filled_column": "{column} ({gaps:,} {how})",
    "by_median": "with {median}",
    "by_category": "as {own:?a category of their own|an average category}",
    "no_probabilities": "The model gives no probabilities: {classes:?with {activation} there are"
    " none. Train on classes alone, with {--activation:auto}|its targets are numbers}.",
    "merged_labels": "Taken for one label in {column}: {groups:join ; }. {Give} {--text} to keep"
    " them apart.",
    "same_label": "{spellings:join  = }",
    "distinct_labels": "Taken for different labels in {column}: {groups:list}.",
    "alike_labels": "{spellings:join  and }",
    "complex_numbers": "Column {column} holds complex numbers. Give their parts apart.",
    "too_many_columns": "{file} has {columns:,} columns; the limit is {limit:,}.",
    "unfolds_too_far": "{file} unfolds to more than the limit of {limit:,} cells. Use a part of"
    " it.",
    "two_roles": "Column {column} was given two roles; choose one.",
    "neurons_and_target": "{--neurons:named} and {--target:named} disagree on how many targets"
    " there are; give one.",
    "input_count": "In count must be from 1 to {most} beside these targets.",
    "no_column": "There is no column {column} in {table}. Give a number from 1 to {last} or one"
    " of: {columns:list 12}.",
    "neuron_count": "{--neurons:named} must be from 1 to {most}, not {given}: the table has"
    " {usable:count usable column}.",
    "huge_numbers": "Column {column} holds numbers beyond {limit:brief}. Rescale or ignore it.",
    "too_many_labels": "Column {column} has {labels:,} different labels; the limit is {limit:,}."
    " {text:?Ignore it ({--ignore})|Use it as a number}.",
    "missing_inputs": "The model needs {inputs:list}, which {table} lacks. Its columns are"
    " {columns:list 10}.{may_be_garbled:? If those are garbled, {give} {--encoding}.}",
    "words_for_numbers": "Column {column} must hold numbers, but line {line} of {table} has"
    " {cell:quoted}.",
    "other_unit": "Column {column} of {table} is in {unit}, but the model was trained on"
    " {trained}. Convert it.",
    "unnamed_columns": "The model needs {needed:count input} ({inputs:list}), with or without"
    " {targets:count target}, but {table} has {columns:count column} and no names to match them"
    " by.",
    "training_range": "{column} ({low} to {high})",
    "outside_range": "Outside the training range, so less certain: {ranges:list 3}.",
    "unseen_labels": "{is_target:?Classes not seen in training count as wrong|Not seen in"
    " training, so taken as an average {column}}: {labels:list}.",
    "respelled_labels": "Taken for the model's labels of {column}: {groups:join ; }.",
    "an_id": "an id",
    "trained_on_rows": "{all:?All|About {share:percent}} of these rows also occur among the"
    " training rows.",
    "shifted_columns": "The columns of {table} have no names to match them by, and look like"
    " {order:list 8}. Name them in a header, or keep only the inputs: {inputs:list}.",
    "no_model": "The run diverged, so it left no model. Lower Speed and train again.",
    "no_row_to_test": "Every row of {table} lacks a value, most often {column}.",
}
