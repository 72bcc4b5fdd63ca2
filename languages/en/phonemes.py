"""English words as the phonemes that Piper's voices were trained on, from the word check's own dictionary.

Those phonemes are British even for an American speaker, who adds her own r's and flaps.
"""

import re
from collections.abc import Sequence

from languages.en.stress import stressed_vowel, vowels_in
from speech.asr.letter_sounds import Phones
from speech.asr.pronunciation import pronunciations


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_IPA = _table(
    "AA=ɑː AE=a AH=ʌ AO=ɔː AW=aʊ AY=aɪ EH=ɛ ER=ɜː EY=eɪ IH=ɪ IY=iː OW=əʊ OY=ɔɪ UH=ʊ UW=uː "
    "CH=tʃ DH=ð G=ɡ HH=h JH=dʒ NG=ŋ R=ɹ SH=ʃ TH=θ Y=j ZH=ʒ"
)
_UNSTRESSED = _table("AH=ə ER=ə IY=i")
_BEFORE_R = _table("EH=eə IH=iə IY=iə UH=ʊə")
_WEAK_FORMS = _table(
    "a=ɐ an=ɐn the=ðə to=tə of=ɒv and=and or=ɔː for=fɔː at=at as=az in=ɪn on=ɒn by=baɪ from=fɹɒm with=wɪð "
    "if=ɪf that=ðat but=bˌʌt i=aɪ you=juː he=hiː she=ʃiː it=ɪt we=wiː they=ðeɪ me=mˌiː us=ˌʌs them=ðˌɛm "
    "my=maɪ your=jɔː his=hɪz her=hɜː its=ɪts our=ˌaʊə their=ðeə this=ðɪs am=am is=ɪz are=ɑː was=wɒz "
    "were=wɜː be=biː been=bˌiːn has=hɐz have=hav had=had will=wɪl would=wʊd can=kan"
)
# Where the dictionary's first way, or its stress, is not the one that an agreement usually means.
_USUAL = _table(
    "read=ɹˈiːd live=lˈɪv use=jˈuːs close=klˈəʊz record=ɹˈɛkɔːd records=ɹˈɛkɔːdz permit=pˈɜːmɪt "
    "refund=ɹˈiːfʌnd increase=ˈɪnkɹiːs voiceprint=vˈɔɪspɹɪnt voiceprints=vˈɔɪspɹɪnts one=wˈɒn "
    "thirteen=θˈɜːtiːn thirteenth=θˈɜːtiːnθ fourteen=fˈɔːtiːn fourteenth=fˈɔːtiːnθ thirty=θˈɜːti "
    "income=ˈɪnkʌm"
)
_AS_VERB = _table(
    "use=jˈuːz record=ɹɪkˈɔːd permit=pəmˈɪt refund=ɹɪfˈʌnd increase=ɪnkɹˈiːs present=pɹɪzˈɛnt "
    "object=ɒbdʒˈɛkt conduct=kəndˈʌkt"
)
_BEFORE_A_VERB = re.compile("i|we|you|they|to|will|shall|may|must|can|cannot|not|please|and|or")
_BEFORE_A_PARTICIPLE = re.compile("have|has|had|having|been|was|were|is|be|i've|we've")


def phonemes(words: Sequence[str]) -> str:
    """One sentence, whose punctuation marks stand among its words."""
    said, following = [], ""
    for place in reversed(range(len(words))):
        following = _in_context(words[place], words[:place], following)
        said.append(following)
    return re.sub(r" (?=[,;:.?!])", "", " ".join(reversed(said)))


def _in_context(word: str, before: Sequence[str], following: str) -> str:
    if not (ways := pronunciations(word)):
        return word
    opens_with_vowel, ends_phrase = re.match("[ˈˌ]?[aɐɑɒeɛəɜiɪɔuʊʌ]", following), following in ",;:.?!"
    if word == "read" and any(map(_BEFORE_A_PARTICIPLE.fullmatch, before[-2:])):
        sounds = "ɹˈɛd"
    elif word in _AS_VERB and before and _BEFORE_A_VERB.fullmatch(before[-1]):
        sounds = _AS_VERB[word]
    elif word in ("the", "to") and opens_with_vowel:
        sounds = "ðɪ" if word == "the" else "tʊ"
    elif word in _WEAK_FORMS and not ends_phrase:
        sounds = _WEAK_FORMS[word]
    else:
        sounds = _USUAL.get(word) or _transcribed(word, ways[0])
    return sounds + "ɹ" if opens_with_vowel and re.search("re?$", word) and sounds[-1] in "əː" else sounds


def _transcribed(word: str, phones: Phones) -> str:
    vowels, stressed = vowels_in(phones), stressed_vowel(word, phones)
    sounds = []
    for place, phone in enumerate(phones):
        sound, next_phone = _IPA.get(phone, phone.lower()), phones[place + 1 : place + 2]
        if place == stressed:
            mark = "ˈ"
        elif place in vowels[:1] and stressed not in vowels[:2]:
            mark = "ˌ"
        else:
            mark, sound = "", _UNSTRESSED.get(phone, sound)
        if next_phone == ("R",) and (place + 2 not in vowels or phone != "EH"):
            sound = _BEFORE_R.get(phone, sound)
        elif phone == "AA" or (phone == "AO" and next_phone in (("F",), ("S",), ("NG",), ("G",))):
            sound = "ɒ" if re.search("o|wa|qua", word) else sound
        if phone == "R" and place + 1 not in vowels:
            sound = ""
        elif phone == "ER" and place + 1 in vowels:
            sound += "ɹ"
        sounds.append(mark + sound)
    said = "".join(sounds)
    if re.match("[bdr]e|pre", word):  # a weak e is a short i in these affixes
        said = re.sub("^(p?[bdɹ])ə(?=.{0,3}ˈ)", r"\1ɪ", said)
    return re.sub("ə(?=[dz]$)", "ɪ", said) if re.search("[^r]e[ds]$", word) else said
