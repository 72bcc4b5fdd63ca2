"""Written forms that every language has."""

ROMAN = [
    *("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"),
    *("XI", "XII", "XIII", "XIV", "XV", "XVI", "XVII", "XVIII", "XIX", "XX"),
]
_HOST = r"(?:[a-z\d-]{1,63}\.){1,5}"
INTERNET_ADDRESS = (
    rf"[a-z\d][\w.+-]{{0,63}}@{_HOST}[a-z]{{2,12}}\b"
    rf"|(?:https?://)?{_HOST}(?-i:com|org|net|gov|edu|uk|ie|au|nz|ca|mx|es|io|example)\b(?:/[\w-]++)*+"
)
