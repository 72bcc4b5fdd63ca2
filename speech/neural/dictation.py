"""How Whisper is to write a language down, and how its text is cut into words. It is quick to import."""

import re
import unicodedata
from dataclasses import dataclass

# In the order of Whisper's tokens, as far as those that it knows well.
LANGUAGES = "en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no"
MARKS = ".,?!-"
CURRENCY_SIGNS = "$€£"


@dataclass(frozen=True)
class Dictation:
    language: str
    tokens: str  # a pattern for all that may be written, besides the marks
    word: str  # a pattern
    style: str = ""  # shown as earlier speech. With it, and no digits to write, numbers come out as said
    capitalised: str = ""  # a pattern for the words that always have a capital
    frames_per_token: int = 4  # of 20 ms. Nobody speaks faster, so more text than this is invention
    space: str = " "  # between words

    def find(self, text: str) -> list[re.Match[str]]:
        """Its words, in the order in which they are said: the sign of "$5" comes last."""
        words = list(re.finditer(self.word, text))
        for place in reversed(range(len(words) - 1)):
            sign, number = words[place : place + 2]
            follows_number = place and words[place - 1][0][0].isdigit()
            if sign[0] in CURRENCY_SIGNS and number[0][0].isdigit() and not follows_number:
                words[place : place + 2] = number, sign
        return words

    def split(self, text: str) -> list[str]:
        composed = unicodedata.normalize("NFKC", text).replace("’", "'")
        return [plain(word[0]) for word in self.find(composed)]


def plain(printed: str) -> str:
    """In lower case and with no marks. A number keeps only a decimal comma, so that 1.250,00 is 1250."""
    word = printed.strip(MARKS + "'").replace("İ", "i").lower()
    return re.sub(r"(?<=\d)[., ](?=\d{3}(?!\d))|[.,]00$", "", word).replace(".", ",")
