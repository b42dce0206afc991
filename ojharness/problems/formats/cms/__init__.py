"""Batch tasks in the Italian format, which CMS imports and task-maker builds."""
