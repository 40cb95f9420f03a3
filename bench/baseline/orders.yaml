sources: {source: source.EXTENSION, target: target.EXTENSION}
measures:
  - {type: accuracy, source: source, target: target, key: [id]}
  - {type: completeness, source: source, columns: [id, buyer, email, placed]}
  - {type: duplication, source: source, columns: [id]}
  - {type: profiling, source: source, columns: [amount, country]}
  - type: schema
    source: source
    columns:
      email: {pattern: "[^@]+@[^@]+"}
      state: {values: [open, paid, sent, refunded]}
      amount: {type: "decimal(10,2)", min: 0}
      items: {type: int, min: 1, max: 50}
      placed: timestamp
