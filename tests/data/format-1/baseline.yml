format: 1
accepted:
- page: terms.md
  section: terms
  evidence: commit beae4c0cad5c
  text:
  - Customers must report a lost parcel within 14 days of its dispatch.
