"""One module for each thing that a user asks for. They return records, and report progress as events."""
