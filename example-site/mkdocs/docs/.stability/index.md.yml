format: 3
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
      sources: 71943a63e0bc7f1c
      brief: ae33084210654614
    drafts:
    - 9313716959e268c6
    - 574e1b4bb983f53e
    - 9313716959e268c6
    - 4b848e1039be2fd8
    - 9313716959e268c6
    central: 9313716959e268c6
    fingerprint: 01bdac11d6a518e6991ec22c22110323dc6b2705f428a954306eef37d4d442d47144bdb6
    statements:
    - text: Skiff takes its settings from two environment variables, which it reads once when it starts.
      state: supported
      context: e6dcc66d44caa921
      citations:
      - {path: example-site/src/config.py, start: 16, end: 18, digest: 805d25305ccd01d/56, within: from_environment}
    - text: Set `SKIFF_FOLDER` to the folder that you want it to watch, including every subfolder, and
        set `SKIFF_ENDPOINT` to the address of your storage server.
      state: supported
      context: 8d8f1e1062824c44
      citations:
      - {path: example-site/src/config.py, start: 10, end: 13, digest: 126515bbe9a94553/35, within: Config.folder}
      - {path: example-site/src/config.py, start: 18, end: 18, digest: 132dad1dbbbb318a/24, within: from_environment}
    - text: If either variable is missing, the agent stops with an error that names it.
      state: supported
      context: 1835c642755c5509
      citations:
      - {path: example-site/src/config.py, start: 18, end: 18, digest: 132dad1dbbbb318a/24, within: from_environment}
    - text: Restart the agent after you change a value.
      state: supported
      context: ca52ea53c9c5a704
      citations:
      - {path: example-site/src/config.py, start: 16, end: 18, digest: 805d25305ccd01d/56, within: from_environment}
    traced: b7a0b467e9beeb8a
    approval:
      by: '@example/docs'
      reason: Matches src/config.py.
      text: e49d1ffd59457b58
      content: e49d1ffd59457b58
      exact: 315f7fe82e366807
      format: 3
outline:
- skiff
- configuration
orders:
- - configuration
