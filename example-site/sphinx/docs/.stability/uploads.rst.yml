format: 3
sections:
  file-size:
    title: File size
    verdict: MODEL-OUTLINE / HUMAN-NORMATIVE
    why: 'The drafts mostly agree: the score is from 0.75 to 0.90. They differ on what to say. Only some
      have: "Small pieces keep memory use low on slow links."; "To move a big archive, compress it before
      you drop it into the watched folder."; "If something is absent from the server, check its size first."'
    stability: 0.796
    wording: 0.045
    scorer: facts
    samples: 5
    inputs:
      sources: 6c2a17e6bee00152
      brief: 596e11c96bef7703
    drafts:
    - f38f6578deeb2a82
    - 6e2b4aa650394b08
    - a11bdf2172933627
    - 1951c3c344d66d1e
    - 9fc7224174c1c278
    central: f38f6578deeb2a82
    fingerprint: 0e40140e6ad31fc757200adb3086753534fe38194b3b2b0f3f534540ed6a43eeb6466b49
    statements:
    - text: Anything up to 512 MB is accepted.
      state: supported
      context: 5cfd97a43bdc6798
      citations:
      - {path: example-site/src/upload.py, start: 8, end: 8, digest: 12e983b731db755c/3, within: MAX_FILE_MB}
    - text: Bigger files stay where they are, so split them first.
      state: supported
      context: e70ea91a4320b76b
      citations:
      - {path: example-site/src/upload.py, start: 17, end: 18, digest: 64adb1724144dbd/15, within: upload}
    - text: Transfers go in 8 MB pieces, first to last.
      state: supported
      context: c4f730603c885a6b
      citations:
      - {path: example-site/src/upload.py, start: 7, end: 7, digest: 73b7404cb764bae/3, within: CHUNK_MB}
      - {path: example-site/src/upload.py, start: 20, end: 21, digest: f4804cd7f7d64e4/19, within: upload}
    - text: The limit will not be lowered before version 2.0.
      state: unsourced
      context: a0ad8cda6d9cf379
    traced: 5e0dbd5b036ae08f
  retries:
    title: Retries
    verdict: HUMAN
    why: The drafts leave a question open.
    stability: 0.413
    wording: 0.0
    open_questions:
    - Which retry count and delay are correct?
    scorer: facts
    samples: 5
    inputs:
      sources: afb39bb88b07ebca
      brief: 99451bc353e202ea
    drafts:
    - 5f67fc8c9a306637
    - 043a6ef7bcebf612
    - 71fbb2404925e127
    - ad133c68542c874f
    - 8b1ff0306de366d6
    central: 5f67fc8c9a306637
    fingerprint: 008b0803d99a0a535d10284e2262d2236af541ce814953a7528efd54136a65176c67e9d6
    statements:
    - text: Expect 3 more tries after a dropped connection, with a pause of 2 seconds before each.
      state: supported
      context: 9cfa56f482fecdac
      citations:
      - {path: example-site/src/upload.py, start: 9, end: 10, digest: 17e3d0379d2748c3/6, within: MAX_RETRIES}
      - {path: example-site/src/upload.py, start: 26, end: 31, digest: 1411c53bb8fbb028/29, within: send_with_retries}
    - text: The runbook gives other figures, but these are the ones that the agent uses.
      state: supported
      context: 5c3c6c5a513639f2
      citations:
      - {path: example-site/src/runbook.txt, start: 3, end: 3, digest: 1f46623a8c3ec927/12, within: (A
          failed chunk is retried), as_text: true}
    traced: 3c000b0e3a826a36
outline:
- uploads
- file-size
- retries
