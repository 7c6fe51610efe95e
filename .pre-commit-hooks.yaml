- id: arcwise-check
  name: arcwise check
  description: Check treebank files against annotation guidelines
  entry: arcwise check
  language: python
  files: \.(conllu|conllup|cupt|conll|conllx)$
  # Duplicate ids show only if one process sees all the files.
  require_serial: true
