package dq.engine;

import dq.Spelling;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column bound to a table.
 *
 * @param name the rule's spelling, or the source's where no rule named it
 * @param path the source's spelling, which is the same however a rule reached the column
 * @param root the top-level column that it is, or lies in
 * @param sql its name in the table's relation
 * @param everyElement whether it holds a list of texts, not one text
 * @param stored its type in the source's own schema
 * @param sqlWithNulls the name of the same column in which objects have kept their null members; null if they are lost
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
        @Nullable String sqlWithNulls)
        implements Serializable {
    /** A column of whose values nothing is known. */
    public Column(String name, String path, String root, String sql, @Nullable ColumnType type, boolean everyElement) {
        this(name, path, root, sql, type, everyElement, ColumnStats.UNKNOWN, StoredType.Scalar.UNKNOWN, null);
    }

    /** Whether the source has it. If not, it is null in every row. */
    public boolean present() {
        return !sql.equals(Table.NOTHING);
    }

    /** Its name in a relation with that alias. */
    public String in(String alias) {
        return alias + "." + sql;
    }

    public Column named(String other) {
        return new Column(other, path, root, sql, type, everyElement, stats, stored, sqlWithNulls);
    }

    public Column typed(@Nullable ColumnType other) {
        return new Column(name, path, root, sql, other, everyElement, stats, stored, sqlWithNulls);
    }

    /**
     * The column as it is compared with another. Asked from both sides, it gives types under which equal values have
     * equal forms. Declared types come before stored ones, except that a declared fraction has no more digits than a stored float. A declared integer is always exact.
     */
    public Column against(Column other) {
        ColumnType common = ColumnType.against(type, other.type);
        StoredType inSchemas = stored.against(other.stored);
        boolean floating = inSchemas == StoredType.Scalar.FLOAT || inSchemas == StoredType.Scalar.DOUBLE;
        if ((type == null && other.type == null)
                || (floating && common != null && common.numeric() && !isInteger(type) && !isInteger(other.type))) {
            common = ColumnType.ofStored(stored, other.stored);
        }
        String text = common == ColumnType.Simple.JSON && sqlWithNulls != null && other.sqlWithNulls != null
                ? sqlWithNulls
                : sql;
        return new Column(name, path, root, text, common, everyElement, stats, StoredType.Scalar.UNKNOWN, null);
    }

    private static boolean isInteger(@Nullable ColumnType type) {
        return type == ColumnType.Simple.INT || type == ColumnType.Simple.BIGINT;
    }

    /** An expression that is the same for the rows whose values in this column are equal. */
    public String comparable(Dialect dialect) {
        Column compared = against(this);
        return dialect.on(compared).comparable(compared.sql, compared.type);
    }

    /** A column that is null in every row. */
    public static Column absent(String name, @Nullable ColumnType type) {
        return new Column(name, Spelling.fold(name), name, Table.NOTHING, type, false);
    }
}
