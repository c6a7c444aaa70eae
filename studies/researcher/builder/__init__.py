"""The forms that edit a study's draft.

`sections` lays each form out over the definition's schema, from the parts in `layout` and
`inputs`. `submission` turns a post into the definition's plain data, and `sheet` turns such data
into a page. Only the schema validates, so a form and a YAML file accept exactly the same studies.
"""
