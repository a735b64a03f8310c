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
extra_javascript:
  - assets/search.js
markdown_extensions:
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  nav: {omitted_files: warn}
  links: {anchors: warn, absolute_links: warn, unrecognized_links: warn}
# Each entry takes its page's title.
nav:
  - index.md
  - What the code bears out:
      - verifying.md
      - measuring.md
      - report.md
      - checks.md
      - backends.md
  - What people must write:
      - ownership.md
      - agents.md
      - ci.md
      - history.md
  - Your site:
      - readers.md
      - hosts.md
  - Reference:
      - reference/commands.md
      - reference/options.md
      - reference/findings.md
      - reference/records.md
      - benchmarks.md
      - changelog.md
      - contributing.md
plugins:
  - search: {separator: '[\s\-,:;=()\[\]{}"/]+|\.(?!\w)'}
  - stability:
      # Every section would carry the same mark, so the footer says it once for each page.
      badges: none
      banners: none
      rules:
        - {match: "**", written_by: model}
        - {match: "reference/**", exempt: true}
