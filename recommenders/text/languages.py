"""Language codes as catalogues spell them, and a guess for books that state none."""

import re
from functools import lru_cache

from recommenders.text.stopwords import STOP_WORDS

# Two-letter code, then the three-letter codes of ONIX and MARC, and the names in English, German and the language.
_SPELLINGS = """
    ar ara arabic arabisch | ca cat catalan katalanisch català | cs cze ces czech tschechisch čeština
    | da dan danish dänisch dansk | de ger deu german deutsch ドイツ語 | el gre ell greek griechisch
    | en eng english englisch 英語 | fr fre fra french französisch français フランス語
    | es spa spanish spanisch español | fa per fas persian | fi fin finnish finnisch suomi
    | he heb hebrew | hu hun hungarian ungarisch magyar | id ind indonesian
    | it ita italian italienisch italiano | ja jpn japanese japanisch 日本語 | ko kor korean koreanisch
    | la lat latin latein | nl dut nld dutch niederländisch nederlands | no nor nb nob nn nno norwegian norwegisch norsk
    | pl pol polish polnisch polski | pt por portuguese portugiesisch português | ro rum ron romanian rumänisch
    | ru rus russian russisch | sv swe swedish schwedisch svenska | tr tur turkish türkisch
    | uk ukr ukrainian ukrainisch | zh chi zho chinese chinesisch 中国語
"""
_CODES = {spelling: entry.split()[0] for entry in _SPELLINGS.split("|") for spelling in entry.split()}
_CODES |= dict.fromkeys(("und", "mul", "zxx", "unknown"), "")


@lru_cache(maxsize=1024)
def language_code(stated: str) -> str:
    """The two-letter code for `ger`, `de-AT` or `Deutsch`. An unknown language keeps its own spelling."""
    first = re.split(r"[-_\s(;,/]", stated.strip().casefold())[0]
    return _CODES.get(first, first)


def guess_language(text: str) -> str:
    """The language whose stop words the text clearly uses most, or "" when it is too short to tell."""
    words = set(re.findall(r"\w\w+", text[:600].casefold()))
    (runner_up, _), (best, language) = sorted((len(words & stop), code) for code, stop in STOP_WORDS.items())[-2:]
    return language if best >= runner_up + 2 else ""
