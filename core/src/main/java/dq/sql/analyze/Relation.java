package dq.sql.analyze;

import dq.Words;
import dq.engine.Column;
import dq.engine.Table;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Names;
import dq.sql.type.TypedExpr;
import dq.value.StoredType;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What FROM can read: a source, or a translated query. */
public sealed interface Relation {
    /** A column, with the name by which the rule knows it. */
    record Field(String name, TypedExpr value) {}

    /**
     * The table that a relation's rows come from. Each row carries the {@link Table#ID} of its original row.
     *
     * @param once whether each original row gives at most one row
     */
    record Origin(Table table, boolean once) {}

    static String twoColumns(String name) {
        return "the query gives two columns called " + Words.quoted(name) + "; rename one with AS";
    }

    String sql();

    /** Returns the columns, qualified with the given alias. */
    List<Field> fields(String alias, TranslationContext translation);

    /** Returns the column with the given name, if there is one. */
    Optional<TypedExpr> find(String name, String alias, TranslationContext translation);

    /** Returns the tables whose columns are all included. They decide whether an unknown name is null or an error. */
    List<Table> open();

    /** Returns the columns that order the rows, so that results are deterministic. */
    List<String> order();

    Optional<Origin> origin();

    record Source(Table table) implements Relation {
        @Override
        public String sql() {
            return table.relation();
        }

        @Override
        public List<Field> fields(String alias, TranslationContext translation) {
            return table.columns().stream()
                    .map(column -> new Field(column.name(), value(column, alias, translation)))
                    .toList();
        }

        @Override
        public Optional<TypedExpr> find(String name, String alias, TranslationContext translation) {
            return table.find(translation.column(name)).map(column -> value(column, alias, translation));
        }

        private TypedExpr value(Column column, String alias, TranslationContext translation) {
            if (column.everyElement()) {
                throw new InvalidSqlException(
                        column.name() + " has several values a row; in SQL use explode, exists or forall");
            }
            String text = column.stored() == StoredType.Scalar.JSON && column.sqlWithNulls() != null
                    ? alias + "." + column.sqlWithNulls()
                    : column.in(alias);
            return new TypedExpr(text, SourceValues.of(translation, table, column), null);
        }

        @Override
        public List<Table> open() {
            return List.of(table);
        }

        @Override
        public List<String> order() {
            return List.of(Table.ID);
        }

        @Override
        public Optional<Origin> origin() {
            return Optional.of(new Origin(table, true));
        }
    }

    /** A translated query. The SQL of each column's value is just that column's unqualified name. */
    record Derived(
            String sql,
            List<Field> columns,
            List<Table> open,
            List<String> order,
            Optional<Origin> origin,
            boolean flagged)
            implements Relation {
        Derived(String sql, List<Field> columns, List<Table> open, List<String> order, Optional<Origin> origin) {
            this(sql, columns, open, order, origin, false);
        }

        @Override
        public List<Field> fields(String alias, TranslationContext translation) {
            return columns.stream()
                    .map(column -> new Field(
                            column.name(),
                            new TypedExpr(
                                    alias + "." + column.value().sql(),
                                    column.value().type(),
                                    null)))
                    .toList();
        }

        @Override
        public Optional<TypedExpr> find(String name, String alias, TranslationContext translation) {
            return Names.find(name, fields(alias, translation), Field::name).map(Field::value);
        }

        /** Returns the same columns, read from another query that also gives {@link dq.sql.Translator#HOLDS}. */
        public Derived flaggedBy(String other) {
            return new Derived(other, columns, open, order, origin, true);
        }

        /** Returns a copy with the given column names, or this relation if none are given. */
        Derived renamed(List<String> names) {
            if (names.isEmpty()) {
                return this;
            }
            List<TypedExpr> values = values(names.size());
            if (values.size() != names.size()) {
                throw new InvalidSqlException(
                        Words.count(names.size(), "name") + " cannot go with " + Words.count(values.size(), "column"));
            }
            return new Derived(
                    sql,
                    IntStream.range(0, names.size())
                            .mapToObj(i -> new Field(names.get(i), values.get(i)))
                            .toList(),
                    List.of(),
                    order,
                    origin);
        }

        /** Returns the columns' values. A {@code *} over a source without records gives as many nulls as wanted. */
        List<TypedExpr> values(int wanted) {
            return columns.isEmpty()
                    ? Collections.nCopies(wanted, TypedExpr.NULL)
                    : columns.stream().map(Field::value).toList();
        }

        /** Returns the columns' names, and throws if two are the same. */
        public List<String> distinctNames() {
            Set<String> names = new LinkedHashSet<>();
            for (Field column : columns) {
                if (!names.add(column.name())) {
                    throw new InvalidSqlException(twoColumns(column.name()));
                }
            }
            return List.copyOf(names);
        }

        /** Returns the ORDER BY clause that keeps the row order, or "" if there is at most one row. */
        public String orderBy() {
            return order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order);
        }
    }
}
