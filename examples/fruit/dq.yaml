# What `dq demo` runs. To run it by hand, start `dq broker`, then:
#   dq gen --count 100000 --to kafka:source
#   dq transform --from kafka:source --to kafka:target --once
#   dq measure --config examples/fruit/dq.yaml
name: fruit
explain: true
sources:
  source: kafka:source
  target: kafka:target
measures:
  - name: delivered
    type: accuracy
    source: source
    target: target
    key: [id, time]
    compare: [name, color]
    warn: bad > 1%
    fail: bad > 25%
  - {type: completeness, source: target, columns: [id, name, color, time]}
  - {type: duplication, source: target, columns: [id, time]}
  - {type: profiling, source: target, columns: [id, name, color]}
  - type: schema
    source: target
    columns:
      id: {type: int, min: 1, required: true}
      color: {values: [red, yellow]}
      time: {type: timestamp, format: "yyyy-MM-dd_HH:mm:ss"}
