# Is the table orders the same in the topic that Debezium fills from it?
# docs/guides/database-against-topic.md says how to set this up, and what the results mean.
name: orders
sources:
  table: {from: "${DATABASE}", table: public.orders}
  topic: {from: "kafka:shop.public.orders", envelope: debezium}
measures:
  - {name: published, type: accuracy, source: table, target: topic, key: [id], settle: 10s}
