# What rules files may use besides Luau's own library, for the linter selene.
globals:
  dice_sums:
    args:
      - type: number
      - type: number
        required: false
  dice_throws:
    args:
      - type: number
      - type: number
        required: false
  option:
    args:
      - type: string
      - type: any
      - type: "..."
        required: false
