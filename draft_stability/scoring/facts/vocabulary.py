"""What each word contributes to a statement: a topic, a reversal, a boundary, or nothing."""

from functools import lru_cache
from typing import NamedTuple

from draft_stability.text.words import stem_of, word_set


class Word(NamedTuple):
    """A word's role in a sentence: a topic, a negation, a clause's end or a possible value."""

    stem: str = ""
    """Empty for a word that names no topic."""
    reverses: bool = False
    """Whether it negates its clause, as "not" and "disabled" do."""
    ends_clause: bool = False
    may_be_value: bool = False


_FILLERS = word_set(
    """a an the this that these those it its they them their there here you your we our i is are
    was were be been being am do does did has have had having will would shall can could may might
    should must of to in on at by for from with as into onto about per via also then than too very
    just each every any all both either such what who whom whose how itself own one ones
    always still simply please get gets turned switched st nd rd th
    der die das den dem des ein eine einen einem einer ist sind wird werden sie le la les un une
    du de est sont ne el los las una es se il lo o os um uma het een"""
)
_NEGATIONS = word_set(
    """not no never cannot neither none nothing without
    nicht kein keine keinen keiner nie niemals pas jamais aucun aucune nunca não non mai niet geen
    nooit inte ikke не нет 不 没 沒 未 无 無 ません ない 않 안 없"""
)
_CONNECTIVES = word_set(
    """, ; : ( ) | — – 、 and or nor but while whereas so because which
    und oder aber et ou mais pero и или но"""
)
_SIGNS = word_set("< <= > >= ≤ ≥ + % $ € £ ¥ minus")
_VALUE_WORDS = word_set("a an every one once zero hourly daily weekly monthly")
# The words after the slash deny the one before it.
_OPPOSITES = """enable / disable off; require / optional; true / false; include / exclude;
    allow / deny reject forbid block disallow; sensitive / insensitive; before / after;
    ascending / descending; oldest / newest; synchronous / asynchronous; public / private;
    aktiviert / deaktiviert; activé / désactivé; activée / désactivée; activado / desactivado;
    ativado / desativado; включено / выключено отключено; 启用 / 禁用; 有効 / 無効"""
_DENIALS = {
    stem_of(denial): Word(stem_of(word), reverses=True)
    for word, _, *denials in map(str.split, _OPPOSITES.split(";"))
    for denial in denials
}


@lru_cache(maxsize=65536)
def word_for(token: str) -> Word:
    """Work out a token's stem and its role in a sentence."""
    word = token.lower()
    has_inner_capital = token[1:] != word[1:]
    if not word.isalpha() or word in _VALUE_WORDS or has_inner_capital:
        return _meaning(word)._replace(may_be_value=word not in _CONNECTIVES)
    return _meaning(word)


def _meaning(word: str) -> Word:
    if word in _CONNECTIVES:
        return Word(ends_clause=True)
    if word in _NEGATIONS or word.endswith("n't"):
        return Word(reverses=True)
    # Hiragana mostly spells endings and particles.
    if word in _FILLERS or word in _SIGNS or "ぁ" <= word <= "ゖ":
        return Word()
    # "Unsigned" is "not signed".
    if word.startswith("un") and word.endswith("ed") and not word.startswith("under"):
        known = _meaning(word[2:])
        return Word(known.stem, not known.reverses)
    stem = stem_of(word)
    return _DENIALS.get(stem) or Word(stem)
