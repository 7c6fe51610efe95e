- id: arcwise-check
  name: arcwise check
  description: Check treebank files against annotation guidelines
  entry: arcwise check --changed
  language: python
  files: (?i)\.(conllu|conllup|cupt|conll|conllx)(\.(gz|xz|bz2|zst))?$
  # Duplicate ids show only if one process sees all the files.
  require_serial: true
