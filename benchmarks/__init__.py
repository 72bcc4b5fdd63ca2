"""Speed and accuracy, measured beside the peer in the same run."""
