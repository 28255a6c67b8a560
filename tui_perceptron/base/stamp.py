"""The marks by which this program's files are known, so that they are taken for nothing else."""

import re

PICTURE_MAKER = "tui-perceptron plot"
MODEL_FORMAT = "tui-perceptron model"

looks_like_model = re.compile(rf'(?s)\s*\{{.{{0,1000}}"format":\s*"{MODEL_FORMAT}"').match
