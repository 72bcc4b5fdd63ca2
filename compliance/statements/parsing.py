"""Read a partner's statement, or refuse it with the reason."""

import re
from functools import lru_cache

import languages
from compliance.engine.statement import Statement, StatementError
from compliance.statements.brackets import without_brackets
from languages.writing.characters import plain_text
from languages.writing.repeats import without_repeats
from languages.writing.scanner import scan
from languages.writing.terms import with_terms

MIN_WORDS = 10  # about three seconds of speech
MAX_WORDS = 600  # about four minutes
MAX_TERM_WORDS = 60  # one misheard word fails a term, so few honest readers would get through a longer one
MAX_CHARACTERS = 6000
MAX_WORD_LENGTH = 40


def parse_statement(text: str, locale: str = "en-US", min_words: int = MIN_WORDS) -> Statement:
    """The statement with every usual way of saying it. Raises StatementError if it could not be checked."""
    statement = read_text(text, locale)
    _check_length(statement, min_words)
    _check_terms(statement)
    _check_language(statement, text, languages.of(locale))
    return statement


@lru_cache(maxsize=256)  # cutting a text into phrases reads each piece several times
def read_text(text: str, locale: str) -> Statement:
    """Any text, however short, as parts and terms."""
    if (conventions := languages.locale(locale)) is None:
        raise StatementError(f"The locale “{locale}” is not one of {', '.join(languages.locales())}.")
    language = languages.of(locale)
    if len(text) > MAX_CHARACTERS:
        raise StatementError(f"The statement has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
    plain, brackets = without_brackets(plain_text(text, language))
    if run := re.search(rf"[^\W_]{{{MAX_WORD_LENGTH + 1}}}|\d(?:,?\d){{{MAX_WORD_LENGTH}}}", plain):
        raise StatementError(f"“{run[0]}…” is too long to say. The limit is {MAX_WORD_LENGTH} characters.")
    phrases = without_repeats(plain, list(scan(plain, language, conventions)), language)
    return Statement(with_terms(plain, phrases, brackets, language.writing), language.vocabulary)


def _check_length(statement: Statement, min_words: int) -> None:
    count = len(statement.words)
    if count == 0:
        raise StatementError("The statement is empty.")
    if count < min_words:
        raise StatementError(
            f"The statement is too short to carry a voice: it needs {min_words} spoken words and has {count}."
        )
    if count > MAX_WORDS:
        raise StatementError(
            f"The statement is too long: {count} words when spoken. The limit is {MAX_WORDS}."
        )


def _check_terms(statement: Statement) -> None:
    for words in (statement.term(term).words for term in range(statement.term_count)):
        if len(words) > MAX_TERM_WORDS:
            raise StatementError(
                f"The term “{' '.join(words[:5])}…” is too long to be heard exactly: {len(words)} words when "
                f"spoken. The limit is {MAX_TERM_WORDS}. Bracket only the words that bind the signer."
            )


def _check_language(statement: Statement, text: str, language: languages.Language) -> None:
    """Names may be unknown to the dictionary, however many there are. Most other words may not."""
    text = plain_text(text, language)
    names = set() if text.isupper() else {name.lower() for name in re.findall(r"[A-Z][\w']*", text)}
    guesses = [" ".join(part.ways[0]) for part in statement.parts if part.guessed]
    unknown = [word for word in guesses if word not in names]
    known = len(statement.parts) - len(guesses)
    if len(unknown) > known or not known:
        raise StatementError(
            "The statement could not be checked: most of its words are not in the "
            f"{language.name} dictionary ({', '.join((unknown or guesses)[:3])})."
        )
