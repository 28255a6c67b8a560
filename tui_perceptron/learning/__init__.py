"""How a layer learns: by the rule (rule.py), or by solving for its optimum (solver.py).

`prepare` encodes the rows, `tune` chooses the decay, and `train_with_progress` runs the rule and
then any exact finish. A run is automatic while Speed, Count generation, Epsilon, Stop change and
Linear speed are all unset. Only then is it tuned, and ended by the solver without being asked.
"""
