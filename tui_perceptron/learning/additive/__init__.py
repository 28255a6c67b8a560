"""The generalised additive model (GAM) that Improve fits: a sum of lines, curves and pairs.

Each part is a `Block` of features whose weights have a normal prior with one variance. The
variances, and so the smoothness of each curve, maximise the marginal likelihood (the evidence).
`fitting.py` is the place to start.
"""
