version: v2
lint:
  # The names are fixed by the protocols, so only the structural rules apply.
  use:
    - MINIMAL
  # Several protocols have a package as bare as `v1`, which would make a poor name for a folder.
  except:
    - PACKAGE_DIRECTORY_MATCH
