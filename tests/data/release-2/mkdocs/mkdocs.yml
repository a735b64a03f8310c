site_name: Depot
markdown_extensions: [admonition, attr_list, footnotes, toc]
plugins:
  - stability: {git: false, rules: [{match: "**", sealed: true}]}
