# What rules files may use besides Luau's own library, for the linter selene.
globals:
  option:
    args:
      - type: string
      - type: any
      - type: "..."
