# Every table of a PostgreSQL schema against the topic that Debezium fills from it.
name: published
for-each:
  table: {from: "${DATABASE}", tables: "public.*"}
sources:
  table: {from: "${DATABASE}", table: "${table}"}
  topic: {from: "kafka:shop.${table}", envelope: debezium}
measures:
  # A table that never had a row has no topic, which allow-empty accepts.
  - {type: accuracy, source: table, target: topic, primary-key: true, settle: 10s, allow-empty: true}
