"""Messages for the verdicts on a run, and their parts."""

VERDICT_PHRASES = {
    "diverged": "Speed {speed:brief} is too high: the weights blew up. Up to {safe:brief 3} is"
    " safe here.{cure:? {cure}}",
    "too_fast": "Speed {speed:brief} is too high to settle: E stays at"
    " {error:brief}.{cure:? {cure}}",
    "slower_speed": "Try {speed:g}: it reached {reached:?Epsilon|E = {error:brief}} in"
    " {epochs:count epoch}.",
    "gaps": "Gaps cost {lost:,} of the {rows:count row}, and {column} has most: {gaps:,}."
    " {fills:?Fill them in, or choose another target|{Give} {--missing:fill}, or ignore that"
    " column}.",
    "leak": "{together:?{inputs:join  and } together give|{inputs:list} {several:?each give|alone"
    " gives}} {target} away. Unless that is known before the answer is, ignore {together:?one|it}"
    " ({--ignore}): the score would be false.",
    "no_better": "{new_rows:?On new rows it is not clearly|Even on its training rows it is no}"
    " better than always answering the {classes:?commonest class|{in_time:?last value or the"
    " }mean} of {targets:list 3}. {lopsided:?To find the rare class, {give} {--balance:on}|"
    "{improvable:?Try {--improve:run} or other inputs|{is_series:?Another window|Other inputs} may"
    " help}}.",
    "test_no_better": "On {rows:count row} it is not clearly better than the baseline for"
    " {targets:list 3}.",
    "easier_at_random": "Rows held out at random would score {classes:?{at_random:percent} right,"
    " not {own:percent}|RMSE {at_random:brief}, not {own:brief}}. {uses} For that figure, {give}"
    " {--split:random}.",
    "for_groups": "The score given is for {named:?a new {columns:list}|rows that are"
    " new}; the other, for {named:?more rows of a known one|copies of the training rows}.",
    "for_stretches": "Neighbouring rows are alike. The score given is for a new stretch, such as"
    " another person or day; the other, for rows from among the known ones.",
    "for_the_future": "The score given is for the future; the other, for filling in between"
    " known times.",
    "threshold_moved": "The threshold was moved to {threshold:g} after training.",
    "held_off_floor": "It explains {explained:percent} of the training rows' variance. A decay"
    " or Balance holds E up on purpose; {floor}.{cure:? {cure}}",
    "out_of_reach": "The {scaled:?targets' z-scores|unscaled targets} run from {least:brief} to"
    " {most:brief}, but {activation} gives {low:brief} {between:?or|to} {high:brief}. Set Scaling"
    " to minmax{fixed:?|, or Limits to match}.",
    "ended_early": "{--stop-change:named} ended the run after {epochs:count epoch}, though"
    " {floor}. {jumps:?With the step E moves in jumps, so use Epsilon instead|Lower it, or raise"
    " Speed}.",
    "below_floor": "Epsilon {epsilon:g} is below {exact:?the floor, {least:brief}: no weights can"
    " reach it|{by_this_run:?the least E that training found, this run's {least:brief}|the"
    " estimated floor, {least:brief}, which an automatic run reaches}}. Try {reachable:g}, or"
    " auto.",
    "adopted": "The rule {diverged:?diverged|got to E = {before:brief}}, and the weights were then"
    " solved for by {linear:?least squares|logistic regression}{higher:?, which lowers the"
    " log-loss and not E}. Turn Exact finish off to keep the rule's.",
    "outlier": "One outlier flattens {column}: {value:brief 6} on line {line} squeezes the other"
    " rows into {percent:brief 2}% of its range. Correct or remove it.",
    "collinear": "The inputs {inputs:list 4} are so collinear that the rule crawls (condition"
    " number {condition:brief 2}). {Give} {--exact:on}{ignorable:?, or ignore one of them}.",
    "still_improving": "E was still improving when the epochs ran out: it fell {percent:brief 2}%"
    " in the last quarter, and {floor}. Raise Count generation{slow:? or Speed}.",
    "floor": "the {exact:?|estimated }floor is {error:brief}",
    "inseparable": "{binary:?The classes of {neuron} are not linearly separable|Class {neuron} is"
    " not linearly separable from {other:?{other}|the rest}}{bias:?| without a bias}: no"
    " line{bias:?| through the origin} sets them apart. {accuracy:percent} of training rows are"
    " right.{cure:? {cure}}",
    "overfitted": "The test error, {test:brief}, is far above the training error,"
    " {training:brief}. Train on more rows or fewer inputs, and check that the test rows are"
    " alike.",
    "sound": "{how}",
    "above_floor": "E is {error:brief} and {floor}."
    " {reached:?Lower Epsilon|Set Speed and Epsilon to auto} for a closer fit.",
    "classified": "{all:?Every training row is|{accuracy:percent} of the training rows are}"
    " classified correctly.{cure:? {cure}}",
    "underdetermined": "With {rows:count row} for {weights:,} weights, a close fit proves nothing."
    " Train on more rows or fewer inputs.",
    "at_floor": "E is {exact:?at the floor: no linear layer fits these rows better|{beaten:?below"
    " that of an automatic run, {floor:brief}|at the estimated floor}}. It explains"
    " {explained:percent} of the variance.{cure:? {cure}}",
    "try_improve": "Curves may help: try {--improve:run}.",
    "untested": "Hold out some rows to test it.",
}
