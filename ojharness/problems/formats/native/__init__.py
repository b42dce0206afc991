"""Our own format: problem.yaml, its test plan and its schema."""
