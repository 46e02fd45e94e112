version: v2
lint:
  # The names are fixed by the protocols, so only the structural rules apply.
  use:
    - MINIMAL
