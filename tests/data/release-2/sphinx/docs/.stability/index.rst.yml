format: 2
sections:
  1-terms:
    title: 1 Terms
    approval:
      by: '@example/docs'
      reason: Read.
      text: f383afc4f0e58bbd
      content: 5bd31e8a47c4b95c
      exact: 5bd31e8a47c4b95c
      sealed: true
  1-1-fees:
    title: 1.1 Fees
    fingerprint: 0985c02bb5f75171b578fb637915558114d09deee7ab8862b6abaabd91f8c0aa66c26943
    approval:
      by: '@example/docs'
      reason: Read.
      text: 15c7925d1bb9eb0c
      content: 8e888461a148c3b3
      exact: bc61bc3f25070a01
      sealed: true
  1-2-refunds:
    title: 1.2 Refunds
    fingerprint: 3cf33e401c514404505a148466b38185cc539dd6d8aa1f88ab8a3bb65f37b79e27fa71fc
    approval:
      by: '@example/docs'
      reason: Read.
      text: 75e234b53158490a
      content: dcd8b215adf13b33
      exact: 9e2ba729f79b85a8
      sealed: true
outline:
- 1-terms
- 1-1-fees
- 1-2-refunds
