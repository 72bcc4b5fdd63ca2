"""A telephone made of software: it speaks Twilio's protocol to Sayso, for the demo, tests and `sayso call`."""
