# Three conventions for every table of a schema. docs/guides/many-tables.md explains it.
name: conventions
owner: platform
for-each:
  table: {from: "${DATABASE}", tables: "*", exclude: flyway_*}
sources:
  rows: {from: "${DATABASE}", table: "${table}"}
measures:
  - {name: ids, type: schema, columns: {id: {required: true, unique: true}}, tags: [keys]}
  - {name: dated, type: completeness, columns: [created_at, updated_at]}
  - {name: in-order, type: validity, require: updated_at >= created_at}
