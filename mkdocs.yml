site_name: draft-stability
copyright: A model wrote this manual.
theme:
  name: material
  font: false  # the theme would fetch its fonts from Google
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
  palette:
    - media: (prefers-color-scheme)
      toggle: {icon: material/brightness-auto, name: Switch to light mode}
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/brightness-7, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/brightness-4, name: Follow the system}
extra_css:
  - assets/manual.css
markdown_extensions:
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  nav: {omitted_files: warn}
  links: {anchors: warn, absolute_links: warn, unrecognized_links: warn}
nav:
  - index.md
  - See what agents wrote:
      - Read the report: report.md
      - history.md
  - Protect pages:
      - Rules, approvals and seals: ownership.md
      - adopting.md
      - ci.md
      - merging.md
      - method.md
  - Stop an agent at the edit:
      - Set up the hook: agents.md
  - Find pages that the code contradicts:
      - Verify a page: verifying.md
      - sources.md
      - checks.md
  - Decide what a model may draft:
      - Measure a page: measuring.md
      - backends.md
      - scoring.md
  - Your site:
      - readers.md
      - hosts.md
  - Reference:
      - reference/options.md
      - reference/commands.md
      - reference/findings.md
      - reference/records.md
      - reference/labels.md
      - limits.md
      - glossary.md
      - benchmarks.md
      - changelog.md
  - Contributing:
      - contributing.md
      - architecture.md
plugins:
  - search
  - stability:
      # Every section would carry the same mark, so the footer says it once for each page.
      badges: none
      banners: none
      rules:
        - {match: "**", written_by: model}
        - {match: "reference/**", exempt: true}
