"""Writing an evidence bundle, and checking one."""
