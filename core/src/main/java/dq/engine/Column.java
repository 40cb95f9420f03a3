package dq.engine;

import dq.Spelling;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column bound to a table.
 *
 * @param name the name as the rule spells it, or as the source does if no rule names the column
 * @param path the name as the source spells it, which is the same however a rule refers to the column
 * @param root the top-level column that contains this column, or the column itself
 * @param sql the column's name in the table's relation
 * @param everyElement whether each value is a list of texts rather than one text
 * @param stored the column's type in the source's own schema
 * @param sqlWithNulls the name of a version of the column whose objects keep their null members, or null if none
 * @param original the column that holds the same values in their file's own type, or null if there is none
 */
public record Column(
        String name,
        String path,
        String root,
        String sql,
        @Nullable ColumnType type,
        boolean everyElement,
        ColumnStats stats,
        StoredType stored,
        @Nullable String sqlWithNulls,
        @Nullable Original original)
        implements Serializable {

    /** A typed column of the relation. Two values of one such type are equal exactly if their texts count as equal. */
    public record Original(String sql, String type) implements Serializable {}
    /** Creates a column without statistics or a stored type. */
    public Column(String name, String path, String root, String sql, @Nullable ColumnType type, boolean everyElement) {
        this(name, path, root, sql, type, everyElement, ColumnStats.UNKNOWN, StoredType.Scalar.UNKNOWN, null, null);
    }

    /** Returns whether the source has this column. If not, the column is null in every row. */
    public boolean present() {
        return !sql.equals(Table.NOTHING);
    }

    /** Returns the column's SQL name, qualified with the alias of a relation. */
    public String in(String alias) {
        return alias + "." + sql;
    }

    public Column named(String other) {
        return new Column(other, path, root, sql, type, everyElement, stats, stored, sqlWithNulls, original);
    }

    public Column typed(@Nullable ColumnType other) {
        return new Column(name, path, root, sql, other, everyElement, stats, stored, sqlWithNulls, null);
    }

    /**
     * Returns this column with the type by which it is compared with the other. Calling this on both columns gives
     * equal values equal forms. Declared types take precedence over stored types, except that a declared fraction is
     * compared at the precision of a stored float, and a time at that of stored milliseconds. A declared integer is always exact.
     */
    public Column against(Column other) {
        ColumnType common = ColumnType.against(type, other.type);
        StoredType inSchemas = stored.against(other.stored);
        boolean floating = inSchemas == StoredType.Scalar.FLOAT || inSchemas == StoredType.Scalar.DOUBLE;
        boolean millis = inSchemas == StoredType.Scalar.MILLISECONDS && isIso(type) && isIso(other.type);
        if ((type == null && other.type == null)
                || millis
                || (floating && common != null && common.numeric() && !isInteger(type) && !isInteger(other.type))) {
            common = ColumnType.ofStored(stored, other.stored);
        }
        String text = common == ColumnType.Simple.JSON && sqlWithNulls != null && other.sqlWithNulls != null
                ? sqlWithNulls
                : sql;
        return new Column(
                name, path, root, text, common, everyElement, stats, StoredType.Scalar.UNKNOWN, null, original);
    }

    /** Returns this column as it is compared by a type that {@link #against} chose for it in another table. */
    public Column comparedAs(@Nullable ColumnType chosen) {
        return typed(chosen).against(typed(chosen)).typed(chosen);
    }

    private static boolean isIso(@Nullable ColumnType type) {
        return type == null || type.equals(ColumnType.Time.TIMESTAMP);
    }

    private static boolean isInteger(@Nullable ColumnType type) {
        return type == ColumnType.Simple.INT || type == ColumnType.Simple.BIGINT;
    }

    /** Returns a SQL expression that has the same result for rows whose values in this column are equal. */
    public String comparable(Dialect dialect) {
        Column compared = against(this);
        return dialect.on(compared).comparable(compared.sql, compared.type);
    }

    /** Returns a column that is null in every row. */
    public static Column absent(String name, @Nullable ColumnType type) {
        return new Column(name, Spelling.fold(name), name, Table.NOTHING, type, false);
    }
}
