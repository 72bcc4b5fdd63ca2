"""Languages that Sayso does not speak, but in which it can hear a repeated phrase a second time."""
