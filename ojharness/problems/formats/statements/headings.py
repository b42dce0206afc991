"""The words for a statement's usual parts, where its markup names a part and leaves the wording to us."""

from ojharness.problems.formats.statements.tree import DocNode, text_node

PARTS = ("input", "output", "interaction", "scoring", "notes", "examples", "figure", "table", "constraints")
_WORDS = {
    "en": "Input|Output|Interaction|Scoring|Notes|Examples|Figure|Table|Constraints",
    "de": "Eingabe|Ausgabe|Interaktion|Bewertung|Hinweise|Beispiele|Abbildung|Tabelle|Einschränkungen",
    "es": "Entrada|Salida|Interacción|Puntuación|Notas|Ejemplos|Figura|Tabla|Restricciones",
    "fr": "Entrée|Sortie|Interaction|Barème|Remarques|Exemples|Figure|Tableau|Contraintes",
    "it": "Input|Output|Interazione|Assegnazione del punteggio|Note|Esempi|Figura|Tabella|Assunzioni",
    "nl": "Invoer|Uitvoer|Interactie|Puntentelling|Opmerkingen|Voorbeelden|Figuur|Tabel|Beperkingen",
    "pl": "Wejście|Wyjście|Interakcja|Ocenianie|Uwagi|Przykłady|Rysunek|Tabela|Ograniczenia",
    "pt": "Entrada|Saída|Interação|Pontuação|Notas|Exemplos|Figura|Tabela|Restrições",
    "ru": "Ввод|Вывод|Взаимодействие|Система оценки|Примечание|Примеры|Рис.|Таблица|Ограничения",
    "sv": "Indata|Utdata|Interaktion|Poängsättning|Förklaring|Exempel|Figur|Tabell|Begränsningar",
    "uk": "Вхідні дані|Вихідні дані|Взаємодія|Оцінювання|Примітка|Приклади|Рис.|Таблиця|Обмеження",
    "zh": "输入|输出|交互|评分|说明|样例|图|表|数据范围",
}


def word_for(part: str, language: str) -> str:
    """In English, for a language that is not listed."""
    return _WORDS.get(language.partition("-")[0], _WORDS["en"]).split("|")[PARTS.index(part)]


def part_named(heading: str) -> str:
    """Which part a heading opens, in whichever language; or nothing."""
    heading = heading.casefold().strip(" :.")
    for words in _WORDS.values():
        for part, word in zip(PARTS, words.casefold().split("|"), strict=True):
            if heading in (word, word[:-1]):  # The latter is often the singular.
                return part
    if heading.startswith(("explanation", "sample explanation", "example explanation")):
        return "notes"
    return "examples" if heading in ("sample", "samples", "sample tests") else ""


def example_table(given: str, answer: str, language: str) -> DocNode:
    """An example that is part of the statement's own text."""
    heads = [DocNode("cell", [text_node(word_for(part, language))], is_header=True) for part in PARTS[:2]]
    texts = [DocNode("cell", [DocNode("listing", text=text)]) for text in (given, answer)]
    return DocNode("table", [DocNode("row", heads), DocNode("row", texts)])
