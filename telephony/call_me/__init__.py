"""Call me: Sayso rings the signer, through Twilio."""
