"""How many pasted drafts the matcher finds, and how its cost grows."""

from benchmarks import DATA, best_time, load
from draft_stability.evidence.interface import Origin
from draft_stability.evidence.matcher import ModelPassage, find_matches
from draft_stability.model.page import Block
from draft_stability.text.markup import prose_of
from draft_stability.text.words import words_of
from tests.support.pastes import PASTES, random_choices, recall, section_of, sources_accused


def seconds_for(sections: int) -> float:
    """Time the matcher on sections that have five drafts each. One in ten holds a pasted draft."""
    drafts = [d for found in load(DATA / "plain.json")["sections"].values() for d in found]
    vocabulary = words_of(prose_of("\n\n".join(drafts)))

    def text() -> str:
        return " ".join(random_choices.choices(vocabulary, k=120))

    passages = [
        ModelPassage(text(), Origin("draft", str(number), "")) for number in range(sections * 5)
    ]
    bodies = [passages[n * 5].markdown if n % 10 == 0 else text() for n in range(sections)]
    return best_time(lambda: find_matches([section_of([Block(b)]) for b in bodies], passages))


def main() -> None:
    for paste in PASTES:
        hits, total = recall(paste)
        print(f"{paste.__name__:18} {hits}/{total} found ({hits / total:.1%})")
    print("source files accused: {}/{}".format(*sources_accused()))
    small, large = seconds_for(300), seconds_for(3000)
    print(f"ten times the sections and drafts cost {large / small:.1f} times as much")


if __name__ == "__main__":
    main()
