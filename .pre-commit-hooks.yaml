# Each hook reads wirepact.toml. It takes no file names, because an edit to any file
# that a mirror or a schema imports can change the verdict.
- id: wirepact-drift
  name: wirepact drift
  description: Fail if the TypeScript no longer says what the schemas say.
  entry: wirepact drift
  language: python
  pass_filenames: false
  always_run: true
- id: wirepact-generate
  name: wirepact generate --check
  description: Fail if the generated bindings are stale or edited.
  entry: wirepact generate --check
  language: python
  pass_filenames: false
  always_run: true
