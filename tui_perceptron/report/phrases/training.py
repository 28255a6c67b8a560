"""Of settings, splits, runs and sweeps."""

TRAINING_PHRASES = {
    "no_complete_row": "Every row lacks a value. Column {column} lacks most; ignore it"
    " ({--ignore}).",
    "too_few_rows": "{--rows:named} is {given:,}, but the table has {rows:count row}.",
    "no_training_row": "Every training row lacks a value. Raise {--rows:named}.",
    "nothing_held_out": "{--holdout:named} {share:g} leaves none of the {rows:count row} for the"
    " test.",
    "lacks_a_role": "Training on {table} needs an input and a"
    " target.{notes:sentences}{lone:?| Set the roles ({--input, --target}).}",
    "lacking_rows": "{asked:?No answer for|Left out} {rows:count row} with a missing value:"
    " {lines:lines}{more:?, ...|.}",
    "no_exact_solution": "With {activation} there is no exact solution here. Choose the linear"
    " activation, or turn {--exact:named} off.",
    "one_class": "The training rows hold only one class of {target}: {label}. Choose another"
    " target ({--target}) or, if the table is sorted by class, use {--holdout:named}, not"
    " {--rows:named}.",
    "too_many_inputs": "With one input a category, there are {inputs:count input} over"
    " {rows:count row}. The limit is {most_inputs:,} inputs and {most_cells:,} cells. Ignore some"
    " columns ({--ignore}).",
    "constant_inputs": "Constant in the training rows, and so"
    " {scaled:?without influence|only another bias}: {columns:list}.",
    "constant_targets": "Constant in the training rows, so there is nothing to learn:"
    " {columns:list}.",
    "own_limits": "Limits are not used: {activation} has its own.",
    "best_epoch": "The weights are those of epoch {epoch:,}, the best.",
    "bad_value": "{option:named} must be {allowed}, not {given:quoted}.",
    "rows_and_holdout": "{--rows:named} and {--holdout:named} clash: give only one.",
    "epsilon_chosen": "Epsilon {epsilon:g} was chosen: the E of an automatic run, {error:brief},"
    " and a margin.",
    "slow_speeds": "Slow speeds were ended at {epochs:count epoch}, {times} times the best. Set"
    " {--epochs:named} to wait longer.",
    "too_wide_to_solve": "{--exact:named} handles at most {limit:,} inputs. Turn it off.",
    "init_shape": "{--init:named} has {rows:count row} of {columns}, but the layer needs"
    " {neurons:count row} of {weights}: w0, then one for each input.",
    "all_diverged": "Every speed diverged, so there is nothing to study. Give lower"
    " {--speeds:named}.",
}
