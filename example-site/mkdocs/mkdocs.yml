site_name: Skiff
theme:
  name: material
  font: false
nav:
  - index.md
  - uploads.md
  - legal.md
  - changelog.md
  - overview.md
plugins:
  - search
  - stability:
      git: false  # this repository's history is not the example's own; leave it on in your site
      require_approval: true
      backend: {callable: "stand_in:reply"}  # stored replies; yours could be {agent: claude}
      rules:
        - {match: index.md, sources: [../src/config.py]}
        - {match: uploads.md, sources: [../src/upload.py], contact: "@example/docs"}
        - {match: legal.md, owner: human, contact: "@example/legal"}
        - {match: changelog.md, exempt: true}
        - {match: overview.md, exempt: true}
