"""What makes the rule fast: compiling, and the processor's vectors."""
