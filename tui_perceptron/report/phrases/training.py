"""Messages about settings, splits, runs and sweeps."""

TRAINING_PHRASES = {
    "no_complete_row": "Every row lacks a value. Column {column} lacks most; ignore it"
    " ({--ignore}).",
    "too_few_rows": "{--rows:named} is {given:,}, but the table has {rows:count row}.",
    "no_training_row": "Every training row lacks a value. Raise {--rows:named}.",
    "nothing_held_out": "{--holdout:named} {share:g} leaves none of the {rows:count row} for the"
    " test.",
    "lacks_a_role": "Training on {table} needs an input and a"
    " target.{notes:sentences}{lone:? For a series, {give} {--window}.| Set the roles ({--input,"
    " --target}).}",
    "lacking_rows": "{asked:?No answer for|Left out} {rows:count row} with a missing value:"
    " {lines:lines}{more:?, ...|.}",
    "no_exact_solution": "With {activation} there is no exact solution here. Choose the linear"
    " activation, or turn {--exact:named} off.",
    "one_class": "The training rows hold only one class of {target}: {label}. Choose another"
    " target ({--target}) or, if the table is sorted by class, use {--holdout:named}, not"
    " {--rows:named}.",
    "one_class_left": "The rows without a missing value hold only one class of {target}: {label}."
    " Fill the gaps, or {give} {--missing:fill}.",
    "one_class_kept": "The training rows that are not left out hold only one class of {target}:"
    " {label}. Take some back, in {--without-class:named} or {--without-lines:named}.",
    "lost_classes": "Every row of these classes of {target} was left out: {labels:list}.",
    "unnamed_class": "In {rows:count row}, {target} is empty or has a mark such as NA. If that is a"
    " class, give it another name.",
    "softmax_needs_classes": "Softmax needs one target that is classes. {Give}"
    " {--activation:auto}, or choose such a target ({--target}).",
    "no_threshold": "{--threshold:named} needs {jumps:?an activation other than the step|a target"
    " of two classes}.",
    "nothing_to_balance": "{--balance:named} needs a target that is classes.",
    "too_many_folds": "{--folds:named} is {folds:,}, but there are only"
    " {by_group:?{rows:count group}|{late:?{rows:count late time} to score|{rows:count"
    " training row}}}.",
    "no_group": "{--split:named} is group, but no column is known to give the groups. Choose one"
    " ({--group}).",
    "one_group": "the rows have too few {in_time:?different times|groups} to hold any out. For"
    " single rows, {give} {--split:random}.",
    "decay_chosen": "Decay {decay:g} was chosen, as it did better on held-out rows. For none,"
    " {give} {--decay:0}.",
    "rule_wins": "The rule's weights were kept: on held-out rows they beat the exact ones.",
    "unscored": "No score for new rows: {why}",
    "few_rows": "too few rows to hold any out. It takes {fewest}, not {rows:,}.",
    "lone_classes": "the classes of {target} have too few rows to hold any out.",
    "truth_table": "a whole truth table has too few rows to hold any out, and no new ones.",
    "scoring_stopped": "the cross-validation was stopped.",
    "fold_failed": "with a fold held out, training failed. {why}",
    "too_many_inputs": "With one input a category, there are {inputs:count input} over"
    " {rows:count row}. The limit is {most_inputs:,} inputs and {most_cells:,} cells. Ignore some"
    " columns ({--ignore}).",
    "constant_inputs": "Constant in the training rows, and so"
    " {scaled:?without influence|only another bias}: {columns:list}.",
    "constant_targets": "Constant in the training rows, so there is nothing to learn:"
    " {columns:list}.",
    "own_limits": "Limits are not used: {activation} has its own.",
    "bad_value": "{option:named} must be {allowed}, not {given:quoted}.",
    "rows_and_holdout": "{--rows:named} and {--holdout:named} clash: give only one.",
    "epsilon_chosen": "Epsilon {epsilon:g} was chosen: the E of an automatic run, {error:brief},"
    " and a margin.",
    "slow_speeds": "Slow speeds were ended at {epochs:count epoch}, {times} times the best. Set"
    " {--epochs:named} to wait longer.",
    "too_wide_to_solve": "{--exact:named} handles at most {limit:,} inputs. Turn it off.",
    "init_shape": "{--init:named} has {rows:count row} of {columns}, but the layer needs"
    " {neurons:count row} of {weights}: w0, then one for each input.",
    "no_such_line": "{--without-lines:named} has line {line:,}, but no row is there. The rows are"
    " on lines {first:,} to {last:,}.",
    "no_such_class": "{--without-class:named} has {label:quoted}, but {labels:?the classes are"
    " {labels:list 10}|no target is classes}.",
    "no_rows_left": "Every row is left out. Clear {--without-class:named} or"
    " {--without-lines:named}.",
    "omitted": "Left out as asked: {rows:count row}.",
    "scaled_without_bias": "w0 is 0 for the scaled values, so the equation in your units still has"
    " a constant. For none, {give} {--scale:none}.",
    "mistakes_need_classes": "Mistakes are counted only where every target is classes.",
    "too_many_epochs": "That is too many epochs to list: {epochs:,}. The limit is {limit:,}.",
    "all_diverged": "Every speed diverged, so there is nothing to study. Give lower"
    " {--speeds:named}.",
}
