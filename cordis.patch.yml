# No config here: a later patch replaces a row's config whole, so the defaults live in js/config/index.js.
- insert:
    - id: pith
      name: dsh-pith
