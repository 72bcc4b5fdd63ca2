"""Sayso's own voice in a call: which texts it speaks, rendering them ahead, and keeping them."""

RENDER = "render_speech"  # the job
