# What rules files may use besides Luau's own library, for the linter selene.
globals:
  cards_in:
    args:
      - type: table
  deal:
    args:
      - type: table
      - type: table
      - type: table
      - type: number
        required: false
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
  move_cards:
    args:
      - type: table
      - type: table
      - type: number
        required: false
  option:
    args:
      - type: string
      - type: any
      - type: "..."
        required: false
