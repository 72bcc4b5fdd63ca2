"""Sending one template to every row of a sheet."""

WORK_ON_BATCH = "work_on_batch"
