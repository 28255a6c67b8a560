"""Messages about series, pictures, comparisons, typed tables and reports."""

LAB_PHRASES = {
    "long_window": "{--window:named} is {window:,}, which leaves none of the {rows:count row} to"
    " learn from.",
    "only_the_past": "With a window only the target's own past is used, and not {columns:list}.",
    "not_for_series": "Improve added nothing: it does not apply to a series. Derive an input from"
    " its past yourself ({--derive}), or try another window.",
    "newest_first": "By {column}, {table} runs from the newest row to the oldest. Sort it the other"
    " way round: without a time, a series is read from the top down.",
    "same_time": "A series needs one row for each time, but {lines:lines} are both at {time}. If"
    " the table has several series, choose the column that tells them apart ({--group}). To take"
    " the rows as they come, {give} {--time:none}.",
    "no_whole_window": "By {column}, no {window:count time} in a row are followed by another."
    " Choose a shorter window or, to take the rows as they come, {give} {--time:none}.",
    "series_apart": "The table holds {series:,} series, by {columns:list}. They share the"
    " model, and no window reaches from one into another.",
    "put_in_order": "The rows were put in the order of {column}.",
    "uneven_times": "The times of {column} are not evenly spaced, so each row counts as one step.",
    "skipped_times": "Column {column} skips ahead in {gaps:count place}, first at line {line:,}. No"
    " window reaches over such a gap. To take the rows as they come, {give} {--time:none}.",
    "skip_at_the_end": "A forecast starts from the last {window:count value}, but {column} skips"
    " ahead at line {line:,}. Add the rows that it lacks, or use a shorter window.",
    "several_series": "The table holds {series:,} series. Give the rows of one, or give"
    " as_table=True.",
    "no_window": "That takes a model of a series. Train one with {--window:named}.",
    "no_series": "The model needs the series {series:list}, but {table} has {columns:list 10}.",
    "empty_series": "{table} has no values of {series:list} to go on from.",
    "short_series": "A forecast starts from the last {window:count value}, but {table} has"
    " {rows:count row}.",
    "gap_at_the_end": "A forecast starts from the last {window:count value}, but line {line:,} has"
    " none that the model can use.",
    "forecast_runs_off": "From step {step:,} the forecast is far outside the training range. Each"
    " step builds on the misses of those before it.",
    "forecast_held": "At step {step:,} the forecast would go below 0, which the series never did,"
    " so it is held there.",
    "no_such_setting": "There is no setting {name} to vary.{near:? Is it {near:list}?| The"
    " settings are {names:list 40}.}",
    "value_range": "To compare, {option:named} needs from 2 to {most} different values, as in 1:5"
    " or 0.1,0.5.",
    "value_failed": "With {option:named} {value}: {why}",
    "on_other_data": "Run {run} was not made on the table as it is now. Train it again.",
    "last_column": "A table needs a column. Add another before you delete this one.",
    "too_large_to_edit": "That is {cells:,} cells, and a table that is typed or edited here may"
    " have {limit:,}. To leave rows out of a larger one, use {--without-lines:named}.",
    "wrong_answers": "The answers must be {rows} digits, 0 or 1: one for each row, in order.",
    "saved_as_text": "A table is saved as text, which {path} does not say. End the name in .csv.",
    "more_than_a_table": "{path} holds more than a plain table, such as a title, totals or other"
    " sheets, and that would be lost. Choose another name.",
    "one_weight": "A surface takes two weights, and with no bias this neuron has one.",
    "wrong_ending": "The ending of {path} must tell the format: {endings:join  or }.",
    "wrong_grid": "{--grid:named} {grid} has {pixels:count pixel}, but the inputs are"
    " {numbers:count number}{others:? and {others:count column} of labels}.",
    "no_pictures": "{classes:?Noise is measured only where every target is classes.|The inputs are"
    " not known to be pixels. {Give} {--grid}, such as 5x7.}",
}
