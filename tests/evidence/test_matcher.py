import pytest

from draft_stability.evidence.matcher import MAX_PASSAGES_PER_GRAM, find_matches
from tests.support import pastes
from tests.support.drafts import BY_A_PERSON, INSTALL

CHINESE = (
    "服务只在启动时读取一次配置文件，并在日志的第一行打印读到的值，因此每次修改之后都要重新启动。"
)
JAPANESE = (
    "ワーカーは起動時に一度だけ設定ファイルを読み込み、見つかった値を最初のログに出力します。"
)
STOCK = "If you have any questions or encounter any issues, please do not hesitate to contact us."


def found(text, draft, sources=None):
    passage = pastes.passage_of(draft, sources or {})
    return bool(find_matches([pastes.from_markdown(text)], [passage])[0])


@pytest.mark.parametrize("paste", pastes.PASTES[:-1])
def test_whole_drafts_are_found(paste):
    hits, total = pastes.recall(paste)
    assert hits >= 0.98 * total


def test_single_sentences_are_found():
    hits, total = pastes.recall(pastes.one_sentence)
    assert hits >= 0.98 * total


def test_a_person_who_copies_the_sources_is_never_accused():
    accused, total = pastes.sources_accused()
    assert (accused, total > 100) == (0, True)


@pytest.mark.parametrize("draft", [CHINESE, JAPANESE])
def test_text_without_spaces_is_found_after_a_rewrap(draft):
    assert found(f"前言。{draft[:9]}\n{draft[9:]}", draft)
    assert not found(f"前言。{draft[:12]}。", draft)


@pytest.mark.parametrize(
    ("text", "draft", "sources"),
    [
        (BY_A_PERSON, INSTALL, {}),
        ("Unpack the archive into an empty folder and start reading.", INSTALL, {}),
        (STOCK, STOCK, {}),
        (INSTALL, INSTALL, {"agent.py": "# " + INSTALL.replace(" the ", "\n# the ")}),
        (INSTALL, f"```\n{INSTALL}\n```", {}),
        (INSTALL, f"It prints `{INSTALL}`", {}),
    ],
)
def test_what_is_not_evidence(text, draft, sources):
    assert not found(text, draft, sources)


def test_boilerplate_that_fills_the_index_hides_no_draft():
    opening = "Unpack the archive into an empty folder"
    crowd = [pastes.passage_of(f"{opening} {n}.", {}) for n in range(MAX_PASSAGES_PER_GRAM * 2)]
    target = pastes.from_markdown(f"{opening} and start the bundled agent.")
    assert find_matches([target], [*crowd, pastes.passage_of(INSTALL, {})])[0]
