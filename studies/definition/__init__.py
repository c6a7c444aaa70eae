"""What a study is, as data: the same object behind the YAML file and the builder's forms.

`schema` validates each field, `checks` how the fields fit together, `yaml_file` reads and
writes the file, `templates` holds the starting points, and `cohort` tells which edits matter.
"""
