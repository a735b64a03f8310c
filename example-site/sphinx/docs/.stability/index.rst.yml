format: 1
sections:
  configuration:
    title: Configuration
    verdict: MODEL-DRAFT / HUMAN-APPROVE
    why: 'The drafts agree: the score is at least 0.90.'
    stability: 0.995
    wording: 0.955
    scorer: facts
    samples: 5
    inputs:
      sources: e0ca651da893ac2d
      brief: ae33084210654614
    drafts:
    - 9313716959e268c6
    - 574e1b4bb983f53e
    - 9313716959e268c6
    - 4b848e1039be2fd8
    - 9313716959e268c6
    central: 9313716959e268c6
    fingerprint: 01bdac11d6a518e6991ec22c22110323dc6b2705f428a954306eef37d4d442d47144bdb6
    approval:
      by: '@example/docs'
      reason: Matches src/config.py.
      text: e49d1ffd59457b58
outline:
- skiff
- configuration
