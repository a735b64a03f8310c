format: 1
sections:
  file-size:
    title: File size
    verdict: MODEL-OUTLINE / HUMAN-NORMATIVE
    why: 'The drafts mostly agree: the score is from 0.75 to 0.90.'
    stability: 0.799
    wording: 0.045
    scorer: facts
    samples: 5
    inputs:
      sources: c71ea5142e31caa2
      brief: 596e11c96bef7703
    drafts:
    - f38f6578deeb2a82
    - 6e2b4aa650394b08
    - a11bdf2172933627
    - 1951c3c344d66d1e
    - 9fc7224174c1c278
    central: f38f6578deeb2a82
    fingerprint: 0e40140e6ad31fc757200adb3534fe38194b3b2b0f40ed6a466b494ec33552fffd544669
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
      sources: a2b5fd046e3a15d5
      brief: 99451bc353e202ea
    drafts:
    - 5f67fc8c9a306637
    - 043a6ef7bcebf612
    - 71fbb2404925e127
    - ad133c68542c874f
    - 8b1ff0306de366d6
    central: 5f67fc8c9a306637
    fingerprint: 008b0803d99a0a535d10284e2262d2236af541ce814953a7528efd54136a65176c67e9d6
outline:
- uploads
- file-size
- retries
