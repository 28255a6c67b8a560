"""How a model file begins, so that it is taken for nothing else."""

import re

MODEL_FORMAT = "tui-perceptron model"

begins_as_model = re.compile(rf'(?s)\s*\{{.{{0,1000}}"format":\s*"{MODEL_FORMAT}"').match
