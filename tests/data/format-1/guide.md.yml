format: 1
sections:
  install:
    title: Install
    fingerprint: 1a543e1f8b194280f14e36fd5b1ce26ad773b9977acd58abe043dce4cadcf54347f6f146
    releases:
    - action: forget
      reason: Settled by the team
  retry:
    title: Retry
    verdict: HUMAN
    why: The drafts differ on a claim and leave a question open.
    stability: 0.986
    wording: 0.821
    divergent:
    - The client retries a failed upload 3 times, doubling the pause after every attempt so that a struggling
      server gets room to recover. vs. The client retries a failed upload 4 times, doubling the pause
      after every attempt so that a struggling server gets room to recover. vs. The client retries a failed
      upload 5 times, doubling the pause after every attempt so that a struggling server gets room to
      recover.
    disputes:
    - - says: The client retries a failed upload 3 times, doubling the pause after every attempt so that
          a struggling server gets room to recover.
        drafts:
        - 1
      - says: The client retries a failed upload 4 times, doubling the pause after every attempt so that
          a struggling server gets room to recover.
        drafts:
        - 2
      - says: The client retries a failed upload 5 times, doubling the pause after every attempt so that
          a struggling server gets room to recover.
        drafts:
        - 3
    open_questions:
    - Which errors are retried?
    phrasing:
      within: 0.014
      across: 0.014
      across_verdict: HUMAN
      wordings:
      - brief: Cover what a reader would expect under this heading.
        verdict: HUMAN
      - brief: 'OPEN: Which errors are retried?'
        verdict: HUMAN
    scorer: facts
    samples: 3
    model: fake:draft
    sources:
    - src/retry.py
    inputs:
      sources: 5ece7b3b7f48f2b5
      brief: e3b0c44298fc1c14
      prompt: 1f88efd94e9af578
      model: 5b04016357415784
      settings: a81179bbfad98e46
    drafts:
    - f0e5356cb9dd0bde
    - b27e2a1aab18ca17
    - 8f7368d9e15915b2
    central: f0e5356cb9dd0bde
    earlier_drafts:
    - 49107720f31d79aa
    - 4d098c8e74ff4311
    - bac069d7a7363ba4
    fingerprint: 3ca510435f3d4442f47c3d63b7ff3abc0559bc28c4c6532fcc95e3d5a074d82f1ef6f55e
    checks:
    - assertion: Says what happens on failure.
      verdict: pass
      score: 4.0
      stable: true
      margin: 1.5
      method: direct
      variants:
      - wording: Says what happens on failure.
        score: 4.0
      - wording: 'Requirement: Says what happens on failure.'
        score: 4.0
      - wording: 'What is asked of the text is this: Says what happens on failure.'
        score: 4.0
      - wording: Says what happens on failure. That is the point that matters.
        score: 4.0
      - wording: The text should meet the following. Says what happens on failure.
        score: 4.0
      judge: fake:judge
      judge_id: 964ff1c5102748da
      text: a615258ffcd9e30a
      framed: 4
      insensitive: true
    approval:
      by: '@example/docs'
      reason: Settled by the team
      text: a615258ffcd9e30a
outline:
- guide
- install
- retry
