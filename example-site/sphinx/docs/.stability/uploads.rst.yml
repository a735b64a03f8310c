format: 1
sections:
  file-size:
    title: File size
    verdict: MODEL-OUTLINE / HUMAN-NORMATIVE
    why: 'The drafts mostly agree: the score is from 0.75 to 0.90.'
    stability: 0.829
    wording: 0.829
    scorer: shingle
    samples: 5
    drafts:
    - e1a9bc002642e06a
    - be8efd9e8a911a31
    - 91bbc1fc1b911cc3
    - 0728c70827252826
    - d77d0ebe9816162a
    fingerprint: 0e40140e6ad31fc757200adb3534fe38194b3b2b0f40ed6a466b494ec33552fffd544669
  retries:
    title: Retries
    verdict: HUMAN
    why: Some claims are not in every draft.
    stability: 0.0
    wording: 0.0
    divergent:
    - '2'
    - '3'
    - '30'
    - '5'
    scorer: shingle
    samples: 5
    drafts:
    - 5f67fc8c9a306637
    - 043a6ef7bcebf612
    - 71fbb2404925e127
    - ad133c68542c874f
    - 8b1ff0306de366d6
    fingerprint: 008b0803d99a0a535d10284e2262d2236af541ce814953a7528efd54136a65176c67e9d6
outline:
- uploads
- file-size
- retries
