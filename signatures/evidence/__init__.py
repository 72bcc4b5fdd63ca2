"""Evidence that stands alone: the sealed PDF, its certificate, addenda and the bundle."""

import warnings

warnings.filterwarnings("ignore", "DSA is deprecated")  # pyHanko imports it; no seal uses it
