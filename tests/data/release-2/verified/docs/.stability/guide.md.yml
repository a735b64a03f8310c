format: 2
sections:
  retries:
    title: Retries
    fingerprint: 01fdc410a7c01c339c1c34392220fd4a6a3c4b0c275dbdb694c706adf57c
    contradictions:
    - text: A failed chunk is tried 3 times.
      source: upload.py
      definition: RETRY_LIMIT
      source_text: RETRY_LIMIT = 5
    - text: Chunks hold 4 MB each.
      source: upload.py
      definition: CHUNK_MB
      source_text: CHUNK_MB = 8
      dismissed: Another size
outline:
- guide
- retries
