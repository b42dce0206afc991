"""From the YAML of an `input` or `output` block to a contract."""
