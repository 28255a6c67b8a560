"""Messages about derived inputs, and about Improve."""

DERIVED_PHRASES = {
    "long_expression": "The expression that begins {start} is too long. The limit is {tokens}"
    " names, numbers and signs, in {characters:,} characters.",
    "many_expressions": "There are {given:,} derived inputs, and the limit is {most}.",
    "no_function": "{expression} cannot be used: there is no function {name}. There are"
    " {functions:list 8}.",
    "not_arithmetic": "{expression} cannot be read. Join columns and numbers with + - * / ^ and"
    " matching brackets, give min and max two values, compare only with ==, and quote a name with"
    ' spaces or signs: "unit price"*(size == "big").',
    "constant_expression": '{expression} names no column. Quote a name that is a number: "2019"^2.',
    "no_column_to_derive": "{expression} cannot be used: there is no column {column}. There are"
    " {columns:list 8}.",
    "derived_from_target": "{expression} uses the target, {target}, which would give the answer"
    " away. To learn its logarithm, {give} {--log-target:on}.",
    "arithmetic_on_labels": "{expression} cannot be used: {column} holds labels. For 1 or 0,"
    " compare it with one: ({example}).",
    "no_such_label": "{expression} cannot be used: {column} has no label {label}.",
    "never_defined": "{expression} has no value in any training row, as with the log of 0 or a"
    " division by 0.",
    "undefined": "{expression} has no value in {rows:count row}, and counts there as its median,"
    " {median:brief}.",
    "improved": "{change} with {means:list 4}{without:?, and without {without:list 2}}.",
    "with_curves": "{curves:count curve}",
    "with_pairs": "{pairs:count pair}",
    "with_logs": "a log target",
    "with_fewer": "{columns:count column} fewer",
    "with_decays": "a decay for each column",
    "loss_change": "Log-loss {before:brief} → {after:brief}",
    "rmse_change": "RMSE {target:?of {target} }{before:brief} → {after:brief}",
    "share_change": "{before:percent} → {after:percent} right{by_class:? by class}",
    "separated": "{before:percent} → {after:percent} of training rows right with"
    " {products:list 3}.",
    "nothing_helps": "Improve added nothing: curves and pairs did no better on held-out rows.",
    "no_products": "Improve added nothing: {needless:?the classes are linearly separable"
    " already|it found no products that separate the classes}.",
    "cannot_improve": "Improve added nothing, as it could not check a gain: {why}",
    "improve_stopped": "Improve added nothing: it was stopped before it had scored what it found.",
    "improve_failed": "Improve added nothing, as one of its runs failed. {why}",
    "needs_improve": "{--pairs:named} and {--without-term:named} count only in {--improve:run}.",
    "no_term": "{--without-term:named} names {term}, which is no input, no pair of inputs such as"
    " a*b, and no log(target). The inputs are {inputs:list 8}.",
    "no_term_left": "{--without-term:named} leaves no input.",
    "held_terms": "Held at their ends, which these rows go beyond: {terms:list}.",
    "held_answers": "{target} is held to between {low:brief} and {high:brief} in {rows:count row}.",
    "only_in_training": "{--improve:named} applies only to training. Turn it off.",
    "nothing_to_log": "{--log-target:named} needs a target that is numbers.",
    "no_logarithm": "{--log-target:named} needs values above 0, but {target} goes down to"
    " {least:brief}.",
}
