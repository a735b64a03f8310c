format: 2
sections:
  terms:
    title: Terms
    fingerprint: e3e50f
    approval:
      by: '@example/docs'
      reason: Read.
      text: 8382457e9f647737
      content: 942475c9adfe0948
      exact: bfde205784f6f4c6
      sealed: true
  fees:
    title: Fees
    fingerprint: 22cd3a2bb5f74a96145171b55fa6fa605f8d7915558114d09deee7b6abaac0aa66c26943
    approval:
      by: '@example/docs'
      reason: Read.
      text: 01e5d4ca62489a34
      content: 8bf37453e235df45
      exact: a0d7186f31dea7a0
      sealed: true
  refunds:
    title: Refunds
    fingerprint: 19132b1d107025e3b43cf33e4182e64404505a148466b38185cc539dd6d8ab8a3bb79e27
    approval:
      by: '@example/docs'
      reason: Read.
      text: 5c2bdeee457707ad
      content: 046e3f7b4bc574dc
      exact: 4ff6141c1ed2a8cc
      sealed: true
outline:
- terms
- fees
- refunds
