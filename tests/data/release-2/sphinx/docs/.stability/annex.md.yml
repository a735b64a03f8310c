format: 2
sections:
  annex:
    title: Annex
    fingerprint: 2bb5f75171b57915559deee79e68e2b6abaac26943d3aa4aeced70
    approval:
      by: '@example/docs'
      reason: Read.
      text: 7366f0af3b25eb94
      content: eb98171390ce9c0c
      exact: 1bf3ad1a46fea4a5
      sealed: true
outline:
- annex
