"""The course in JupyterLab.

`launcher` is `knncourse start`. `server` answers the browser, from `panel` and `actions`.
`extension/` is the browser's side in TypeScript, and `share/` is the bundle built from it.
"""
