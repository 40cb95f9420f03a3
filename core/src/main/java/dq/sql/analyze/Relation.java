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
    /** A column, under the rule's name. */
    record Field(String name, TypedExpr value) {}

    /**
     * The table whose row each row came from, and whose {@link Table#ID} it has.
     *
     * @param once whether no two rows came from the same
     */
    record Origin(Table table, boolean once) {}

    static String twoColumns(String name) {
        return "the query gives two columns called " + Words.quoted(name) + "; rename one with AS";
    }

    String sql();

    /** Its columns, in a query that calls it by the alias. */
    List<Field> fields(String alias, TranslationContext translation);

    /** The column of that name. */
    Optional<TypedExpr> find(String name, String alias, TranslationContext translation);

    /** The tables whose columns it has, whichever they are. A name that it lacks is for them to excuse or refuse. */
    List<Table> open();

    /** The columns that put its rows in order, so that no answer depends on chance. */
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

    /** The value of each of its columns is that column's bare name. */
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

        /** The same columns, from a query that also has {@link dq.sql.Translator#HOLDS}. */
        public Derived flaggedBy(String other) {
            return new Derived(other, columns, open, order, origin, true);
        }

        /** With those names for its columns, if any are given. */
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

        /** Its columns' values. The {@code *} of a source without records stands for as many nulls as are wanted. */
        List<TypedExpr> values(int wanted) {
            return columns.isEmpty()
                    ? Collections.nCopies(wanted, TypedExpr.NULL)
                    : columns.stream().map(Field::value).toList();
        }

        /** Its columns' names, where each must have its own. */
        public List<String> distinctNames() {
            Set<String> names = new LinkedHashSet<>();
            for (Field column : columns) {
                if (!names.add(column.name())) {
                    throw new InvalidSqlException(twoColumns(column.name()));
                }
            }
            return List.copyOf(names);
        }

        /** The clause that keeps its order, or nothing if it has one row at most. */
        public String orderBy() {
            return order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order);
        }
    }
}
